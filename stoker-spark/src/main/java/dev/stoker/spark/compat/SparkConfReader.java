package dev.stoker.spark.compat;

import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import scala.Tuple2;

/** Reads a {@link SparkConf} from Java. */
public final class SparkConfReader {
  private SparkConfReader() {}

  public static boolean hasLocalMaster(SparkConf conf) {
    return conf.get("spark.master", "").matches("local(\\[.*])?");
  }

  public static Map<String, String> toMap(SparkConf conf) {
    Map<String, String> entries = new HashMap<>();
    for (Tuple2<String, String> entry : conf.getAll()) {
      entries.put(entry._1(), entry._2());
    }
    return entries;
  }
}
