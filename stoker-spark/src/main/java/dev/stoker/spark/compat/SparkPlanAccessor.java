package dev.stoker.spark.compat;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** The members of {@link SparkPlan} whose types changed in Spark 4. */
public final class SparkPlanAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.execution.SparkPlan";
  private static final ReflectiveSparkMember SESSION =
      ReflectiveSparkMember.method("session", 0, CLASS_NAME);

  private SparkPlanAccessor() {}

  public static SparkSession getSession(SparkPlan plan) {
    return SESSION.invoke(plan);
  }
}
