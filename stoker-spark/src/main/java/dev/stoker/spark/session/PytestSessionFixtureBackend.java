package dev.stoker.spark.session;

import dev.stoker.core.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The operations of pytest's {@code spark} fixture. PySpark has to start and stop a context itself,
 * so these return when to do so, and with which conf.
 */
public final class PytestSessionFixtureBackend {
  private record Markers(
      String testName,
      Map<String, String> settings,
      Map<String, Long> budget,
      Map<String, String> allowedFindings) {}

  private @Nullable SparkScope declaredTest;

  /** Call for each test before any other method. {@code json} has the fields of {@code Markers}. */
  public void createTestScopeFromMarkers(String json) {
    Markers markers = Json.read(json, Markers.class);
    if (declaredTest != null) {
      declaredTest.close();
    }
    SparkScope test = SparkScope.forRunningTest(markers.testName());
    declaredTest = test;
    synchronized (SharedContextClient.LOCK) {
      markers.settings().forEach(test::set);
      markers.budget().forEach(test::setLimit);
      markers.allowedFindings().forEach(test::allow);
      if (SparkContextManager.findRunningContext() != null) {
        SparkScope.registerScopeListener();
      }
    }
  }

  /** Activates the test's session, or returns false if the test needs a new context. */
  public boolean tryActivateSession() {
    synchronized (SharedContextClient.LOCK) {
      if (getDeclaredTestScope().needsNewContext()) {
        return false;
      }
      getDeclaredTestScope().activate();
      return true;
    }
  }

  /** Returns the conf of the new context. {@code json} is an object of the run's Spark settings. */
  public Map<String, String> prepareNewContextConf(String json) {
    Map<?, ?> parsed = Json.read(json, Map.class);
    Map<String, String> runSettings = new HashMap<>();
    parsed.forEach((key, value) -> runSettings.put((String) key, (String) value));
    synchronized (SharedContextClient.LOCK) {
      return SparkContextManager.buildConfWithNewScratchDirectory(
          runSettings, getDeclaredTestScope().getStaticSettings());
    }
  }

  /** Call with the first session of the context that {@link #prepareNewContextConf} described. */
  public void registerSession(SparkSession session) {
    synchronized (SharedContextClient.LOCK) {
      SparkContextManager.registerManagedSessionAndCheckpointDirectory(
          session, getDeclaredTestScope().getStaticSettings());
      getDeclaredTestScope().activate();
    }
  }

  public void startMeasuringBudgetUsage() {
    synchronized (SharedContextClient.LOCK) {
      getDeclaredTestScope().startMeasuringBudgetUsage();
    }
  }

  /** Throws an {@link AssertionError} if the test has exceeded its budget. */
  public void checkBudget() {
    synchronized (SharedContextClient.LOCK) {
      getDeclaredTestScope().checkBudget();
    }
  }

  private SparkScope getDeclaredTestScope() {
    return Objects.requireNonNull(declaredTest);
  }
}
