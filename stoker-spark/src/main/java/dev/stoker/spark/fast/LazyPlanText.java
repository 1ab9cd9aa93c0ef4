package dev.stoker.spark.fast;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;

/**
 * Spark renders a query's plan for the UI when it starts and after each adaptive stage. With no UI
 * and no listener to read the text, this returns a placeholder, which is replaced by the text if a
 * test reads the status store.
 */
@EnabledBy(Setting.PLAN_TEXT)
final class LazyPlanText {
  private record DeferredText(Reference<QueryExecution> query, ExplainMode mode) {}

  private static final String PLACEHOLDER_PREFIX =
      "Not rendered; set " + Setting.PLAN_TEXT.key() + "=false to keep it. Plan ";
  private static final int MAX_PLACEHOLDERS = 1000;
  private static final String QUERY = "org.apache.spark.sql.execution.QueryExecution";
  private static final Set<String> UI_RENDERER_CLASSES =
      Set.of(
          "org.apache.spark.sql.execution.SQLExecution$",
          "org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec");

  /** Spark's own listeners that pass the text only to the status store. */
  private static final Set<String> STATUS_LISTENER_CLASSES =
      Set.of(
          "org.apache.spark.HeartbeatReceiver",
          "org.apache.spark.status.AppStatusListener",
          "org.apache.spark.sql.execution.ui.SQLAppStatusListener",
          "org.apache.spark.sql.util.ExecutionListenerBus",
          "org.apache.spark.sql.execution.streaming.StreamingQueryListenerBus",
          "org.apache.spark.sql.execution.streaming.runtime.StreamingQueryListenerBus");

  private final Map<String, DeferredText> deferredByPlaceholder = new ConcurrentHashMap<>();
  private final AtomicLong placeholderCount = new AtomicLong();
  private volatile boolean suiteReadsText;

  /** Keeps the last query reachable, since its text is the most likely to be read. */
  @SuppressWarnings("UnusedVariable")
  private volatile @Nullable Reference<QueryExecution> latestQuery;

  private LazyPlanText() {}

  private static LazyPlanText getState() {
    return StokerRuntime.getRunState().get(LazyPlanText.class, LazyPlanText::new);
  }

  @Hook(
      type = QUERY,
      before = "explainString",
      descriptor = "\\(L[^;]*ExplainMode;\\)Ljava/lang/String;")
  static void replacePlanTextWithPlaceholder(Call call) {
    SparkContext context = TestRun.get().getContext();
    LazyPlanText state = getState();
    if (state.suiteReadsText
        || context == null
        || hasUiOrCustomListener(context)
        || !isCalledForUi()) {
      return;
    }
    long number = state.placeholderCount.incrementAndGet();
    state.deferredByPlaceholder.remove(PLACEHOLDER_PREFIX + (number - MAX_PLACEHOLDERS));
    state.deferredByPlaceholder.put(
        PLACEHOLDER_PREFIX + number,
        new DeferredText(new WeakReference<>(call.getTarget()), call.getArgument(0)));
    state.latestQuery = new SoftReference<>(call.getTarget());
    call.setResult(PLACEHOLDER_PREFIX + number);
  }

  @AlwaysEnabled
  @Hook(
      type = "org.apache.spark.sql.execution.ui.SQLExecutionUIData",
      after = "physicalPlanDescription")
  static void renderDeferredText(Call call) {
    if (call.result() instanceof String text && text.startsWith(PLACEHOLDER_PREFIX)) {
      LazyPlanText state = getState();
      state.suiteReadsText = true;
      DeferredText deferred = state.deferredByPlaceholder.get(text);
      QueryExecution query = deferred == null ? null : deferred.query().get();
      if (deferred != null && query != null) {
        call.setResult(query.explainString(deferred.mode()));
      }
    }
  }

  private static boolean hasUiOrCustomListener(SparkContext context) {
    List<?> listeners = context.listenerBus().listeners();
    for (Object listener : listeners) {
      String name = listener.getClass().getName();
      if (!STATUS_LISTENER_CLASSES.contains(name)
          && !name.startsWith("dev.stoker.")
          && !name.startsWith("org.apache.spark.sql.SparkSession$")
          && !name.startsWith("org.apache.spark.sql.SparkSessionCompanion$")
          && !name.startsWith("org.apache.spark.sql.classic.SparkSession$")) {
        return true;
      }
    }
    return context.ui().isDefined();
  }

  private static boolean isCalledForUi() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .dropWhile(name -> !name.equals(QUERY))
                    .skip(1)
                    .findFirst())
        .filter(UI_RENDERER_CLASSES::contains)
        .isPresent();
  }
}
