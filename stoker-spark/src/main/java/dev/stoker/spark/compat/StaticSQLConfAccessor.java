package dev.stoker.spark.compat;

/** Spark's {@code StaticSQLConf} object. */
public final class StaticSQLConfAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.internal.StaticSQLConf$";
  private static final ReflectiveSparkMember MODULE =
      ReflectiveSparkMember.field("MODULE$", CLASS_NAME);

  private StaticSQLConfAccessor() {}

  /** Initializes the object, which registers its keys with {@code SQLConf.isStaticConfigKey}. */
  public static void registerStaticKeys() {
    MODULE.get(null);
  }
}
