package dev.stoker.spark.session;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.ScopeListener;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.KindCatalogue;
import dev.stoker.core.Setting;
import dev.stoker.core.UsageException;
import dev.stoker.spark.attach.AgentEntryPoint;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.track.ResourceUsage;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A class or test that uses the managed session: its settings, budget and allowed findings. The
 * JUnit, ScalaTest and pytest integrations only forward the user's declarations to it.
 */
public final class SparkScope {
  /** Must be initialized first: no bridge class may load before the agent has defined it. */
  private static final boolean HAS_AGENT = DynamicAgentLoader.ensureLoaded();

  private static final boolean IS_SUPPORTED = AgentEntryPoint.isSupported();

  static {
    if (!HAS_AGENT) {
      StokerRuntime.logNote("This JVM rejected Stoker's agent.");
    }
  }

  /** Belongs to the JVM state, as the bridge's scopes do: a scope may be closed in a later run. */
  private static final class Registry {
    final Map<Scope, SparkScope> openScopes = new ConcurrentHashMap<>();
    boolean isListening;
  }

  private final Scope scope;
  private final boolean ownsScope;
  private final SharedContextClient contextClient;
  private final Map<String, String> noteByAllowedKind = new HashMap<>();
  private final TestBudget budget = new TestBudget();

  private SparkScope(
      Scope scope, @Nullable SparkScope parent, boolean isolated, boolean ownsScope) {
    this.scope = scope;
    this.ownsScope = ownsScope;
    contextClient =
        new SharedContextClient(scope, parent == null ? null : parent.contextClient, isolated);
    if (parent != null) {
      budget.inheritLimits(parent.budget);
      noteByAllowedKind.putAll(parent.noteByAllowedKind);
      TestRun.get().setAllowedFindings(scope.name(), noteByAllowedKind);
    }
    getRegistry().openScopes.put(scope, this);
  }

  /** Attaches the agent, and returns whether it tracks the running context. */
  public static boolean isContextTrackedByAgent() {
    SparkContext runningContext = SparkContextManager.findRunningContext();
    return HAS_AGENT
        && IS_SUPPORTED
        && StokerRuntime.getSettings().isEnabled(Setting.ENABLED)
        && (runningContext == null || runningContext == TestRun.get().getContext());
  }

  /** Whether the runner has begun a test on this thread, perhaps only its constructor. */
  public static boolean isInTest() {
    Scope current = Scopes.getCurrent();
    return current != null && current.isTest();
  }

  /**
   * Returns the scope of the class or test that this thread is running.
   *
   * @param name used if the agent has not opened a scope for it
   * @param parent the enclosing class's scope, if the integration knows it
   * @param isolated whether other scopes may run concurrently, so that it needs its own session
   */
  public static SparkScope enter(
      String name, boolean isTest, @Nullable SparkScope parent, boolean isolated) {
    Scope current = Scopes.getCurrent();
    if (current == null || !(current.isTest() || current.name().equals(name))) {
      return new SparkScope(
          Scopes.open(name, isTest, parent == null ? Scope.RUN : parent.scope),
          parent,
          isolated,
          true);
    }
    for (Scope ancestor = current; ancestor != null; ancestor = ancestor.parent()) {
      SparkScope existing = getRegistry().openScopes.get(ancestor);
      if (existing != null) {
        return ancestor == current ? existing : new SparkScope(current, existing, isolated, false);
      }
    }
    if (parent != null) {
      // The agent attached too late to record this class as the test's parent. If both kept
      // running, they would look like parallel tests, and no background thread would belong to
      // either.
      Scopes.suspend(parent.scope);
    }
    return new SparkScope(current, parent, isolated, false);
  }

  /** Returns the scope of the running test, even if this thread is in one of its fixtures. */
  static SparkScope forRunningTest(String name) {
    for (Scope scope = Scopes.getScopeOwningNewResources(); scope != null; scope = scope.parent()) {
      if (scope.isTest()) {
        return new SparkScope(scope, null, false, false);
      }
    }
    return enter(name, true, null, false);
  }

  /** Sets a Spark setting until this scope ends. A static setting requires a new context. */
  public void set(String key, String value) {
    contextClient.setConf(key, value);
  }

  /** {@link Long#MAX_VALUE} leaves a limit unchanged. */
  public void setBudget(
      long leakedCaches, long cachedBytes, long planSize, long jobs, long shuffles) {
    budget.setLimits(leakedCaches, cachedBytes, planSize, jobs, shuffles);
  }

  void setLimit(String name, long maxValue) {
    budget.setLimit(name, maxValue);
  }

  /**
   * Omits this scope's findings of {@code kind} from the report, which shows {@code reason}
   * instead.
   */
  public void allow(String kind, String reason) {
    KindCatalogue.getKind(kind);
    if (reason.isBlank()) {
      throw new UsageException("Allowing " + kind + " takes a reason.");
    }
    noteByAllowedKind.put(kind, "Allowed " + kind + " in " + scope.name() + ": " + reason);
    TestRun.get().setAllowedFindings(scope.name(), noteByAllowedKind);
  }

  /** Returns the static settings of this scope and its ancestors. */
  public Map<String, String> getStaticSettings() {
    return contextClient.getStaticSettings();
  }

  /** Returns the session for user code. From now on, this scope prevents a context restart. */
  public SparkSession getSession() {
    return contextClient.acquireSession();
  }

  /** Makes this scope's session the one that {@code getOrCreate()} finds on this thread. */
  public void activate() {
    contextClient.activate();
  }

  boolean needsNewContext() {
    return contextClient.needsNewContext();
  }

  /** Starts measuring usage against the budget, if there is one. */
  public void startMeasuringBudgetUsage() {
    if (budget.isEmpty()) {
      return;
    } else if (!isContextTrackedByAgent()) {
      throw new UsageException(
          "A budget cannot be checked, because Stoker is disabled or its agent was not"
              + " attached when the context started.");
    }
    ResourceUsage.getOrStartMeasuring(scope);
  }

  public boolean hasBudget() {
    return !budget.isEmpty();
  }

  /** Throws an {@link AssertionError} if the test is over its budget. */
  public void checkBudget() {
    if (hasBudget() && isContextTrackedByAgent()) {
      budget.assertWithinLimits(ResourceUsage.getOrStartMeasuring(scope));
    }
  }

  /** Closes the scope if this object opened it. The agent closes the scopes that it opened. */
  public void close() {
    if (ownsScope && getRegistry().openScopes.containsKey(scope)) {
      Scopes.close(scope);
      release();
    }
  }

  /** Call after a context has started, so that this listener runs after ScopeCleaner. */
  static void registerScopeListener() {
    Registry registry = getRegistry();
    if (!registry.isListening) {
      registry.isListening = true;
      Scopes.addListener(ReleaseListener.create());
    }
  }

  private static Registry getRegistry() {
    return StokerRuntime.getJvmState().get(Registry.class, Registry::new);
  }

  private void release() {
    synchronized (SharedContextClient.LOCK) {
      if (getRegistry().openScopes.remove(scope) == null) {
        return;
      }
      TestRun.get().setAllowedFindings(scope.name(), Map.of());
      ResourceUsage.stopMeasuring(scope);
      contextClient.close();
    }
  }

  private static final class ReleaseListener implements ScopeListener {
    /** Returns the interface type, so that verifying the caller does not load that bridge class. */
    static ScopeListener create() {
      return new ReleaseListener();
    }

    @Override
    public void opened(Scope scope) {}

    @Override
    public void closed(Scope scope) {
      SparkScope closedScope = getRegistry().openScopes.get(scope);
      if (closedScope != null) {
        closedScope.release();
      }
    }
  }
}
