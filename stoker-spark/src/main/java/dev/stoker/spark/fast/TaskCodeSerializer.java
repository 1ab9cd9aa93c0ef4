package dev.stoker.spark.fast;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.TaskSerializationAccessor;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Each task deserializes its own copy of its stage's code, and spends half of that time on class
 * descriptors. Code that stays in this JVM does not need them.
 */
@EnabledBy(Setting.TASK_CODE)
final class TaskCodeSerializer {
  private static final String SERIALIZER = "org.apache.spark.serializer.JavaSerializerInstance";

  /** The serializer of a local context's scheduler, whose output only tasks read. */
  private volatile @Nullable Object schedulerSerializer;

  private TaskCodeSerializer() {}

  private static TaskCodeSerializer getState() {
    return StokerRuntime.getContextState().get(TaskCodeSerializer.class, TaskCodeSerializer::new);
  }

  @Hook(type = "org.apache.spark.scheduler.DAGScheduler", before = "submitMissingTasks")
  static void recordSchedulerSerializer(Call call) {
    if (TaskSerializationAccessor.getContext(call.getTarget()).isLocal()) {
      getState().schedulerSerializer =
          TaskSerializationAccessor.getClosureSerializer(call.getTarget());
    }
  }

  @Hook(type = SERIALIZER, before = "serialize")
  static void serializeSchedulerCodeInStokerFormat(Call call) {
    if (getState().schedulerSerializer == call.getTarget()) {
      serialize(call);
    }
  }

  /** Code that has been serialized must stay readable. */
  @AlwaysEnabled
  @Hook(type = SERIALIZER, before = "deserialize")
  static void deserializeIfStokerFormat(Call call) {
    if (call.getNullableArgument(0) instanceof ByteBuffer bytes
        && SegmentedStageSerializer.hasHeader(bytes)) {
      deserialize(call, bytes);
    }
  }

  private static void serialize(Call call) {
    try {
      call.setResult(SegmentedStageSerializer.serialize(call.getArgument(0)));
    } catch (IOException | RuntimeException | StackOverflowError notSerializable) {
      // Spark's serializer runs next, and throws its own error.
    }
  }

  private static void deserialize(Call call, ByteBuffer bytes) {
    ClassLoader loader =
        call.getNullableArgument(1) instanceof ClassLoader given
            ? given
            : TaskSerializationAccessor.getDefaultClassLoader(call.getTarget());
    try {
      call.setResult(SegmentedStageSerializer.deserialize(bytes, loader));
    } catch (Throwable deserializationFailure) {
      call.setError(deserializationFailure);
    }
  }
}
