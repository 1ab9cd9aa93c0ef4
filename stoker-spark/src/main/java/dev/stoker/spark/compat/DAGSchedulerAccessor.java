package dev.stoker.spark.compat;

import org.apache.spark.scheduler.DAGScheduler;

/** The private state of a {@link DAGScheduler}. */
public final class DAGSchedulerAccessor {
  private static final String CLASS_NAME = "org.apache.spark.scheduler.DAGScheduler";
  private static final ReflectiveSparkMember EVENT_PROCESS_LOOP =
      ReflectiveSparkMember.method("eventProcessLoop", 0, CLASS_NAME);
  private static final ReflectiveSparkMember EVENT_THREAD =
      ReflectiveSparkMember.method("eventThread", 0, "org.apache.spark.util.EventLoop");

  private DAGSchedulerAccessor() {}

  public static Thread getEventThread(DAGScheduler scheduler) {
    return EVENT_THREAD.invoke(EVENT_PROCESS_LOOP.invoke(scheduler));
  }
}
