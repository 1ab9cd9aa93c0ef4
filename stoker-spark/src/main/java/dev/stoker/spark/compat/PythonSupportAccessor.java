package dev.stoker.spark.compat;

import java.io.File;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.ParallelCollectionRDD;
import py4j.Gateway;
import scala.Option;

/** The members of Spark and Py4J that the pytest plugin needs. */
public final class PythonSupportAccessor {
  private static final String SESSIONS = "org.apache.spark.sql.classic.SparkSession$";
  private static final String ORIGIN = "org.apache.spark.sql.catalyst.trees.PySparkCurrentOrigin$";
  private static final ReflectiveSparkMember SESSIONS_MODULE =
      ReflectiveSparkMember.field("MODULE$", SESSIONS).onlyOn("4");
  private static final ReflectiveSparkMember GET_ACTIVE_SESSION =
      ReflectiveSparkMember.method("getActiveSession", 0, SESSIONS).onlyOn("4");
  private static final ReflectiveSparkMember ORIGIN_MODULE =
      ReflectiveSparkMember.field("MODULE$", ORIGIN).onlyOn("4");
  private static final ReflectiveSparkMember SET_ORIGIN =
      ReflectiveSparkMember.method("set", 2, ORIGIN).onlyOn("4");
  private static final ReflectiveSparkMember CLEAR_ORIGIN =
      ReflectiveSparkMember.method("clear", 0, ORIGIN).onlyOn("4");
  private static final ReflectiveSparkMember COLLECTION =
      ReflectiveSparkMember.field("data", ParallelCollectionRDD.class.getName());

  private static final String WORKER_FACTORY = "org.apache.spark.api.python.PythonWorkerFactory";
  private static final ReflectiveSparkMember INTERPRETER =
      ReflectiveSparkMember.field(
          "org$apache$spark$api$python$PythonWorkerFactory$$pythonExec", WORKER_FACTORY);
  private static final ReflectiveSparkMember DAEMON_MODULE =
      ReflectiveSparkMember.field("daemonModule", WORKER_FACTORY);
  private static final ReflectiveSparkMember PYTHON_PATH =
      ReflectiveSparkMember.field("pythonPath", WORKER_FACTORY);
  private static final ReflectiveSparkMember BINDINGS =
      ReflectiveSparkMember.field("bindings", "py4j.Gateway");

  private PythonSupportAccessor() {}

  public static String getInterpreter(Object workerFactory) {
    return INTERPRETER.get(workerFactory);
  }

  public static String getDaemonModule(Object workerFactory) {
    return DAEMON_MODULE.get(workerFactory);
  }

  public static void setDaemonModule(Object workerFactory, String module, String importDirectory) {
    PYTHON_PATH.set(
        workerFactory, importDirectory + File.pathSeparator + PYTHON_PATH.get(workerFactory));
    DAEMON_MODULE.set(workerFactory, module);
  }

  /** The Java objects that Python holds, by id. */
  public static Map<String, ?> getGatewayObjectsById(Gateway gateway) {
    return BINDINGS.get(gateway);
  }

  public static boolean hasActiveSession() {
    return GET_ACTIVE_SESSION.<Option<?>>invoke(SESSIONS_MODULE.get(null)).isDefined();
  }

  public static void setOrigin(String operation, String callSite) {
    SET_ORIGIN.invoke(ORIGIN_MODULE.get(null), operation, callSite);
  }

  public static void clearOrigin() {
    CLEAR_ORIGIN.invoke(ORIGIN_MODULE.get(null));
  }

  public static <T> List<T> getParallelCollectionElements(ParallelCollectionRDD<?> rdd) {
    return ScalaInterop.toJavaList(COLLECTION.get(rdd));
  }
}
