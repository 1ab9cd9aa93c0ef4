import org.apache.spark.SparkEnv;

/** Py4J cannot reflect on {@code SparkEnv}, whose methods name optional classes. */
public class DiskBlocks {
  public static String listNames() {
    return SparkEnv.get().blockManager().diskBlockManager().getAllBlocks().mkString(" ");
  }
}
