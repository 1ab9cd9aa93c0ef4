import org.apache.spark.sql.api.java.UDF1;

/** Reaches Spark as a session's artifact, not through the class path. */
public class Twice implements UDF1<Long, Long> {
  @Override
  public Long call(Long n) {
    return 2 * n;
  }
}
