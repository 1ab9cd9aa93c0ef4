package shop;

import com.holdenkarau.spark.testing.JavaDataFrameSuiteBase;
import org.apache.spark.sql.SparkSession;

/** The session of spark-testing-base, with Hive off, which is its faster form. */
public final class Sessions {
  public static final SparkSession SHARED = start();

  private static SparkSession start() {
    JavaDataFrameSuiteBase base =
        new JavaDataFrameSuiteBase() {
          @Override
          public boolean enableHiveSupport() {
            return false;
          }
        };
    base.runBefore();
    return base.spark();
  }
}
