package dev.stoker.spark.compat;

import org.apache.spark.sql.SparkSession;
import scala.Option;

/** The members of Spark's {@code BaseSessionStateBuilder}. */
public final class BaseSessionStateBuilderAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.internal.BaseSessionStateBuilder";
  private static final ReflectiveSparkMember PARENT_STATE =
      ReflectiveSparkMember.method("parentState", 0, CLASS_NAME);
  private static final ReflectiveSparkMember SESSION =
      ReflectiveSparkMember.method("session", 0, CLASS_NAME);

  private BaseSessionStateBuilderAccessor() {}

  /** Whether the builder is cloning another session. */
  public static boolean hasParentState(Object builder) {
    return PARENT_STATE.<Option<?>>invoke(builder).isDefined();
  }

  public static SparkSession getSession(Object builder) {
    return SESSION.invoke(builder);
  }
}
