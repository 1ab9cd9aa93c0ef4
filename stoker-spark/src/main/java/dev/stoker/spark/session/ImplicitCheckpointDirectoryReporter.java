package dev.stoker.spark.session;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.StokerRuntime;
import org.apache.spark.rdd.RDD;

/** Reports code that works only because the managed session has a checkpoint directory. */
final class ImplicitCheckpointDirectoryReporter {
  private ImplicitCheckpointDirectoryReporter() {}

  @Hook(type = "org.apache.spark.rdd.RDD", before = "checkpoint")
  static void reportUnsetCheckpointDirectory(Call call) {
    if (SparkContextManager.usesDefaultCheckpointDirectory(call.<RDD<?>>getTarget().context())) {
      CallStack callStack = new CallStack();
      // Spark's libraries skip checkpointing if no directory is set.
      if (!callStack.isCalledBySparkLibrary()) {
        String message =
            "checkpoint() used the directory that Stoker's session supplies. Elsewhere it fails"
                + " unless one is set.";
        StokerRuntime.reportFinding(
            Finding.of(KindIds.CHECKPOINT_DIR_UNSET, message), callStack.findUserCallSite());
      }
    }
  }
}
