package dev.stoker.spark.compat;

import java.io.File;
import java.net.URI;
import java.util.Map;
import org.apache.spark.SparkContext;

/** The private state of the classes that clean, serialize and load a task's code. */
public final class TaskSerializationAccessor {
  private static final String SCHEDULER = "org.apache.spark.scheduler.DAGScheduler";
  private static final ReflectiveSparkMember SCHEDULER_CONTEXT =
      ReflectiveSparkMember.field("sc", SCHEDULER);
  private static final ReflectiveSparkMember CLOSURE_SERIALIZER =
      ReflectiveSparkMember.field("closureSerializer", SCHEDULER);
  private static final ReflectiveSparkMember DEFAULT_CLASS_LOADER =
      ReflectiveSparkMember.field(
          "defaultClassLoader", "org.apache.spark.serializer.JavaSerializerInstance");
  private static final ReflectiveSparkMember ALLOCATOR =
      ReflectiveSparkMember.field(
          "allocator", "org.apache.spark.util.io.ChunkedByteBufferOutputStream");
  private static final ReflectiveSparkMember TARGET_METHOD_NAME =
      ReflectiveSparkMember.field(
          "targetMethodName", "org.apache.spark.util.ReturnStatementFinder");
  private static final ReflectiveSparkMember CLASS_URI =
      ReflectiveSparkMember.field("uri", "org.apache.spark.executor.ExecutorClassLoader");
  private static final ReflectiveSparkMember SERVED_DIRECTORIES =
      ReflectiveSparkMember.field("dirs", "org.apache.spark.rpc.netty.NettyStreamManager");

  private TaskSerializationAccessor() {}

  public static SparkContext getContext(Object scheduler) {
    return SCHEDULER_CONTEXT.get(scheduler);
  }

  public static Object getClosureSerializer(Object scheduler) {
    return CLOSURE_SERIALIZER.get(scheduler);
  }

  public static ClassLoader getDefaultClassLoader(Object serializerInstance) {
    return DEFAULT_CLASS_LOADER.get(serializerInstance);
  }

  public static Object getAllocator(Object chunkedStream) {
    return ALLOCATOR.get(chunkedStream);
  }

  public static Object getTargetMethodName(Object returnStatementFinder) {
    return TARGET_METHOD_NAME.get(returnStatementFinder);
  }

  public static URI getClassUri(Object executorClassLoader) {
    return CLASS_URI.get(executorClassLoader);
  }

  public static Map<String, File> getServedDirectories(Object fileServer) {
    return SERVED_DIRECTORIES.get(fileServer);
  }
}
