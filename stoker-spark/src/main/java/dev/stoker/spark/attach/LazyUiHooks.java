package dev.stoker.spark.attach;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.spark.compat.SparkConfReader;
import dev.stoker.spark.compat.SparkContextAccessor;
import dev.stoker.spark.compat.WebUIAccessor;
import dev.stoker.spark.run.StokerRuntime;
import java.lang.ref.WeakReference;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.ui.SQLTab;
import org.apache.spark.sql.internal.SharedState;
import org.apache.spark.ui.SparkUI;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Starts the Spark UI when a test first requests its URL, instead of with the context. */
final class LazyUiHooks {
  static final String ENABLED_KEY = "spark.ui.enabled";

  private static final class UiState {
    WeakReference<SparkContext> contextWithoutUi = new WeakReference<>(null);
    volatile WeakReference<SharedState> sharedState = new WeakReference<>(null);
    volatile boolean bindsToLoopback;
    volatile boolean userConfOmitsEnabledKey;
  }

  private LazyUiHooks() {}

  /** A suite that configures the UI, such as its port, may use it without requesting the URL. */
  static boolean hasNoUserUiSettings(SparkConf conf) {
    return SparkConfReader.toMap(conf).keySet().stream()
        .noneMatch(key -> key.startsWith("spark.ui.") && !key.endsWith(".showConsoleProgress"));
  }

  static void recordWhetherUiEnabledKeyIsUnset(SparkConf userConf) {
    getState().userConfOmitsEnabledKey = !userConf.contains(ENABLED_KEY);
  }

  /**
   * The constructor has skipped the UI by now, and next posts the conf to the listeners, from which
   * the UI's environment page gets it.
   */
  @Hook(type = "org.apache.spark.SparkContext", before = "setupAndStartListenerBus")
  static void hideUiSettingFromListeners(Call call) {
    SparkContext context = call.getTarget();
    if (getState().userConfOmitsEnabledKey && context.ui().isEmpty()) {
      context.conf().remove(ENABLED_KEY);
    }
  }

  static synchronized void onContextStarted(SparkContext context, @Nullable SparkConf userConf) {
    if (userConf != null && !userConf.contains(ENABLED_KEY) && context.ui().isEmpty()) {
      context.conf().remove(ENABLED_KEY);
      getState().contextWithoutUi = new WeakReference<>(context);
    }
  }

  @Hook(type = "org.apache.spark.sql.internal.SharedState", after = "<init>")
  static void recordSharedState(Call call) {
    getState().sharedState = new WeakReference<>(call.getTarget());
  }

  @Hook(type = "org.apache.spark.SparkContext", before = "uiWebUrl")
  static synchronized void startUiOnUrlRequest(Call call) {
    SparkContext context = call.getTarget();
    UiState state = getState();
    if (state.contextWithoutUi.refersTo(context) && !context.isStopped()) {
      state.contextWithoutUi.clear();
      state.bindsToLoopback =
          context.conf().get("spark.driver.host").matches("127\\.0\\.0\\.1|localhost");
      try {
        startUi(context);
      } finally {
        state.bindsToLoopback = false;
      }
    }
  }

  @Hook(type = "org.apache.spark.ui.JettyUtils$", before = "startJettyServer")
  static void bindLazyUiToLoopback(Call call) {
    if (getState().bindsToLoopback) {
      call.setArgument(0, "127.0.0.1");
    }
  }

  private static UiState getState() {
    return StokerRuntime.getContextState().get(UiState.class, UiState::new);
  }

  /** Repeats the steps of SparkContext's constructor. The status store already has the history. */
  private static void startUi(SparkContext context) {
    SparkUI ui =
        SparkUI.create(
            Option.apply(context),
            context.statusStore(),
            context.conf(),
            context.env().securityManager(),
            context.appName(),
            "",
            context.startTime(),
            context.version());
    ui.bind();
    ui.setAppId(context.applicationId());
    SharedState state = getState().sharedState.get();
    if (state != null && state.sparkContext() == context) {
      // The constructor attaches the tab.
      var unused = new SQLTab(state.statusStore(), ui);
    }
    ui.attachAllHandlers();
    WebUIAccessor.attachMetricsHandlers(ui, context.env().metricsSystem());
    SparkContextAccessor.setUi(context, ui);
  }
}
