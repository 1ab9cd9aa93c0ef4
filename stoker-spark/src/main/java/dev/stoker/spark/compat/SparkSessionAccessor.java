package dev.stoker.spark.compat;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SharedState;

/** The private members of a {@link SparkSession}, whose implementation class moved in Spark 4. */
public final class SparkSessionAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.SparkSession";
  private static final String CLASSIC_CLASS_NAME = "org.apache.spark.sql.classic.SparkSession";
  private static final ReflectiveSparkMember CLONE_SESSION =
      ReflectiveSparkMember.method("cloneSession", 0, CLASSIC_CLASS_NAME, CLASS_NAME);
  private static final ReflectiveSparkMember SHARED_STATE =
      ReflectiveSparkMember.field("sharedState", CLASSIC_CLASS_NAME, CLASS_NAME);

  private SparkSessionAccessor() {}

  public static SparkSession cloneSession(SparkSession session) {
    return CLONE_SESSION.invoke(session);
  }

  public static void setSharedState(SparkSession session, SharedState state) {
    SHARED_STATE.set(session, state);
  }
}
