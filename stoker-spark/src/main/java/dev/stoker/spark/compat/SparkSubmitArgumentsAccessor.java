package dev.stoker.spark.compat;

import scala.collection.Map;

/** The parsed arguments of spark-submit. */
public final class SparkSubmitArgumentsAccessor {
  private static final String CLASS_NAME = "org.apache.spark.deploy.SparkSubmitArguments";
  private static final ReflectiveSparkMember SPARK_PROPERTIES =
      ReflectiveSparkMember.method("sparkProperties", 0, CLASS_NAME);

  private SparkSubmitArgumentsAccessor() {}

  public static boolean hasSparkProperty(Object arguments, String key) {
    return SPARK_PROPERTIES.<Map<String, String>>invoke(arguments).contains(key);
  }
}
