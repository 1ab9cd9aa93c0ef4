package dev.stoker.spark.attach;

import dev.stoker.bridge.DiagnosticLog;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.SparkVersionChecker;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StandaloneRun;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The entry point that the agent calls, by reflection, before it runs a hook of this jar. */
public final class AgentEntryPoint {
  private static final boolean SUPPORTED = attach();

  private AgentEntryPoint() {}

  /** Whether this JVM belongs to a run and its Spark version is supported. */
  public static boolean isSupported() {
    return SUPPORTED;
  }

  /**
   * Returns a supplier of whether every setting in the hook's {@link EnabledBy} is currently on.
   */
  public static BooleanSupplier getSwitch(Method hook, Class<?> featureClass) {
    Setting[] settings = findEnablingSettings(hook, hook.getDeclaringClass(), featureClass);

    return () -> {
      for (Setting setting : settings) {
        if (!StokerRuntime.getSettings().isEnabled(setting)) {
          return false;
        }
      }
      return true;
    };
  }

  private static Setting[] findEnablingSettings(AnnotatedElement... innermostFirst) {
    for (AnnotatedElement element : innermostFirst) {
      EnabledBy annotation = element.getAnnotation(EnabledBy.class);
      if (annotation != null) {
        return annotation.value();
      }
    }
    return new Setting[] {Setting.ENABLED};
  }

  private static RunDirectory beginStandaloneRun() {
    try {
      return StandaloneRun.begin();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean attach() {
    boolean standalone = System.getProperty(RunDirectory.PATH_PROPERTY, "").isEmpty();
    Optional<RunDirectory> runDirectory =
        standalone ? Optional.of(beginStandaloneRun()) : RunDirectory.findCurrent();
    if (runDirectory.isEmpty()) {
      return false;
    }
    TestRun.begin(runDirectory.get());
    DiagnosticLog.setDestinationAndFlush(StokerRuntime::logNote);
    StokerRuntime.resolveSettings(Map.of(), error -> {});
    return SparkVersionChecker.checkSupportedOrLogNote(StokerRuntime::logNote);
  }
}
