package shop;

import org.apache.spark.sql.SparkSession;

public final class Sessions {
  public static final SparkSession SHARED = SparkSession.builder().master("local[*]").getOrCreate();
}
