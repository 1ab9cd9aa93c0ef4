package dev.stoker.spark.python;

import static java.util.Objects.requireNonNull;

import dev.stoker.core.Json;
import dev.stoker.core.Location;
import dev.stoker.core.Setting;
import dev.stoker.core.UsageException;
import dev.stoker.spark.crash.CrashHandler;
import dev.stoker.spark.fast.PythonFastPaths;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.StokerRuntime;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import py4j.Gateway;

/**
 * Executes the pytest plugin's requests. A response is null, a Java object for Python to hold, or
 * an {@link Envelope} as JSON.
 */
public final class RequestDispatcher {
  private record Envelope(@Nullable Object value, @Nullable ErrorResponse error) {}

  private record ErrorResponse(String message, boolean isUserError) {}

  private RequestDispatcher() {}

  /**
   * The {@code spark} fixture calls this as an ordinary Java method, because it must also work
   * where {@link GatewayCommandRegistrationHooks} is disabled.
   */
  public static @Nullable Object dispatchByName(String requestName, @Nullable Object argument) {
    return dispatch(Request.valueOf(requestName), Collections.singletonList(argument), null);
  }

  static @Nullable Object dispatch(Request request, List<?> arguments, @Nullable Gateway gateway) {
    try {
      return execute(request, arguments, gateway);
    } catch (UsageException | IllegalArgumentException | AssertionError error) {
      return encodeError(String.valueOf(error.getMessage()), true);
    } catch (Exception | LinkageError error) {
      StokerRuntime.logInternalError("request " + request, error);
      StringWriter stackTrace = new StringWriter();
      error.printStackTrace(new PrintWriter(stackTrace));
      return encodeError(stackTrace.toString(), false);
    }
  }

  private static @Nullable Object execute(
      Request request, List<?> arguments, @Nullable Gateway gateway) throws IOException {
    Arguments args = new Arguments(arguments);
    PythonClientState client = PythonClientState.getCurrent();
    switch (request) {
      case SET_CALL_SITE ->
          CallStack.setPythonLine(new Location(args.getString(0), args.getInt(1)));
      case SET_COLUMN_ORIGIN ->
          PythonFastPaths.setColumnOrigin(arguments.get(0), args.getString(1), args.getString(2));
      case CLEAR_COLUMN_ORIGIN -> PythonFastPaths.clearColumnOrigin();

      case BEGIN_WARM_RUN -> {
        return encodeValue(
            WarmJvm.tryBeginRun(
                requireNonNull(gateway), args.getPath(0), args.getInt(1), args.getPath(2)));
      }
      case PING -> {}
      case CONTINUE_IN_RUN -> WarmJvmRunSwitcher.switchRunKeepingContext(args.getPath(0));
      case GET_ENABLED_SETTINGS -> {
        return encodeValue(listEnabledSettings());
      }
      case SET_TIME_ZONE ->
          client.timeZoneCheck =
              new TimeZoneMismatchCheck(args.getString(0), arguments.subList(1, arguments.size()));
      case CONFIGURE_WORKERS ->
          client.workerSetup =
              new WorkerDaemonReplacementHooks.WorkerSetup(args.getString(0), args.getString(1));

      case OPEN_SCOPE -> client.scopes.open(args.getInt(0), args.getString(1), args.getBoolean(2));
      case SUSPEND_SCOPE -> client.scopes.suspend(args.getInt(0));
      case CLOSE_SCOPE -> {
        try {
          client.reportTimeZoneMismatchOnce();
        } finally {
          client.scopes.close(args.getInt(0), args.getString(1), args.getString(2));
        }
      }
      case AWAIT_FATAL_ERROR -> CrashHandler.recordOverflowSiteAndAwaitFatalExit(args.getString(0));

      case CREATE_LIST -> {
        return new ArrayList<>(arguments);
      }
      case READ_LOCAL_ROWS -> {
        return PythonFastPaths.unpickleLocalRowsInJvm((JavaRDD<?>) arguments.get(0));
      }
      case RELEASE_OBJECTS ->
          arguments.forEach(id -> requireNonNull(gateway).deleteObject((String) id));
      case REPORT_DISABLED_FAST_PATH ->
          StokerRuntime.logNote(
              Setting.PREFIX + args.getString(0) + " is disabled: " + args.getString(1) + ".");

      case DECLARE_MARKERS -> client.sessions.createTestScopeFromMarkers(args.getString(0));
      case ACTIVATE_SESSION -> {
        return encodeValue(client.sessions.tryActivateSession());
      }
      case PREPARE_CONTEXT -> {
        return encodeValue(client.sessions.prepareNewContextConf(args.getString(0)));
      }
      case REGISTER_SESSION -> client.sessions.registerSession((SparkSession) arguments.get(0));
      case START_BUDGET -> client.sessions.startMeasuringBudgetUsage();
      case CHECK_BUDGET -> client.sessions.checkBudget();
    }
    return null;
  }

  private static List<String> listEnabledSettings() {
    return Arrays.stream(Setting.values())
        .filter(StokerRuntime.getSettings()::isEnabled)
        .map(setting -> setting.key().substring(Setting.PREFIX.length()))
        .toList();
  }

  private static String encodeValue(Object value) {
    return Json.toCompactJson(new Envelope(value, null));
  }

  private static String encodeError(String message, boolean isUserError) {
    return Json.toCompactJson(new Envelope(null, new ErrorResponse(message, isUserError)));
  }

  private record Arguments(List<?> values) {
    String getString(int index) {
      return (String) values.get(index);
    }

    int getInt(int index) {
      return (Integer) values.get(index);
    }

    boolean getBoolean(int index) {
      return (Boolean) values.get(index);
    }

    Path getPath(int index) {
      return Path.of(getString(index));
    }
  }
}
