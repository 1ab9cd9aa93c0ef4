package dev.stoker.spark.compat;

/** The private state of Spark's {@code Logging} object. */
public final class LoggingAccessor {
  private static final String CLASS_NAME = "org.apache.spark.internal.Logging$";
  private static final ReflectiveSparkMember DEFAULT_CONFIG =
      ReflectiveSparkMember.field("defaultSparkLog4jConfig", CLASS_NAME);

  private static final ReflectiveSparkMember MODULE =
      ReflectiveSparkMember.field("MODULE$", CLASS_NAME);
  private static final ReflectiveSparkMember INITIALIZED =
      ReflectiveSparkMember.field("initialized", CLASS_NAME);
  private static final ReflectiveSparkMember IS_LOG4J2 =
      ReflectiveSparkMember.method("isLog4j2", 0, CLASS_NAME);

  private LoggingAccessor() {}

  /** Makes Spark configure logging again when it next creates a logger. */
  public static void markUninitialized() {
    Object module = MODULE.get(null);
    DEFAULT_CONFIG.set(module, false);
    INITIALIZED.set(module, false);
  }

  public static boolean usesLog4j2() {
    return IS_LOG4J2.<Boolean>invoke(MODULE.get(null));
  }

  public static boolean usesDefaultLog4jConfig(Object loggingModule) {
    return DEFAULT_CONFIG.<Boolean>get(loggingModule);
  }
}
