package dev.stoker.spark.python;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.PythonSupportAccessor;
import dev.stoker.spark.run.EnabledBy;

/**
 * Makes the driver start Stoker's Python daemon in place of PySpark's. {@code
 * spark.python.daemon.module} would do the same, but a test could read it from the conf, and it
 * would reach executors and child applications that cannot import the module.
 */
@EnabledBy(Setting.WORKER_SETUP)
final class WorkerDaemonReplacementHooks {
  private static final String STOCK_MODULE = "pyspark.daemon";
  private static final String STOKER_MODULE = "stoker._worker.daemon";

  /** {@code directory} holds the {@code stoker} package and the daemon's set-up file. */
  record WorkerSetup(String interpreter, String directory) {}

  private WorkerDaemonReplacementHooks() {}

  @Hook(type = "org.apache.spark.api.python.PythonWorkerFactory", before = "startDaemon")
  static void replaceDaemonModule(Call call) {
    Object factory = call.getTarget();
    WorkerSetup setup = PythonClientState.getCurrent().workerSetup;
    if (setup != null
        && setup.interpreter().equals(PythonSupportAccessor.getInterpreter(factory))
        && STOCK_MODULE.equals(PythonSupportAccessor.getDaemonModule(factory))) {
      PythonSupportAccessor.setDaemonModule(factory, STOKER_MODULE, setup.directory());
    }
  }
}
