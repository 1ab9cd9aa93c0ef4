package dev.stoker.spark.compat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.storage.StorageLevel;

/**
 * Reads the entries of Spark's {@link CacheManager}, and detects which of its operations is
 * running.
 */
public final class CacheManagerInspector {
  private static final String CACHE_MANAGER_CLASS = CacheManager.class.getName();
  private static final String RELATION_MODULE_CLASS = InMemoryRelation.class.getName() + "$";

  private CacheManagerInspector() {}

  /** Returns a mutable copy of the cache entries, newest first. */
  public static List<CachedData> getEntries(SparkSession session) {
    return InMemoryRelationAccessor.getCachedData(session.sharedState().cacheManager());
  }

  /** Returns the entry's key and, on Spark 4, the plan before it was normalized into that key. */
  public static List<LogicalPlan> getCacheKeyAndOriginalPlan(CachedData entry) {
    LogicalPlan original =
        InMemoryRelationAccessor.findLogicalPlan(entry.cachedRepresentation().cacheBuilder());
    return original == null ? List.of(entry.plan()) : List.of(entry.plan(), original);
  }

  /**
   * Whether the cache is not loaded yet and contains {@code observe()}. Spark must then see the
   * query that loads it, or {@code Observation.get} blocks forever.
   */
  public static boolean isUnloadedCacheWithObservation(CachedData entry) {
    return !entry.cachedRepresentation().cacheBuilder().isCachedColumnBuffersLoaded()
        && !CatalystTreeUtils.findNodes(entry.plan(), CollectMetrics.class).isEmpty();
  }

  /** Plans a cache without registering it in the cache manager. Runs no job. */
  public static InMemoryRelation planUnregisteredCache(SparkSession session, LogicalPlan plan) {
    return session.withActive(
        ScalaInterop.toFunction(
            () ->
                InMemoryRelationAccessor.createRelation(
                    StorageLevel.MEMORY_AND_DISK(),
                    QueryPlannerAccessor.createQueryExecution(session, plan))));
  }

  /**
   * Returns the children and subqueries of {@code node}, or its initial plan if it is adaptive.
   * Does not descend into cached plans.
   */
  public static List<SparkPlan> getPhysicalChildrenAndSubqueries(SparkPlan node) {
    return node instanceof AdaptiveSparkPlanExec adaptive
        ? new ArrayList<>(List.of(adaptive.initialPlan()))
        : CatalystTreeUtils.getChildrenAndSubqueries(node);
  }

  /** Whether the cache manager created {@code predicate}, to find the entries to invalidate. */
  public static boolean isCacheManagerPredicate(Object predicate) {
    return predicate.getClass().getName().startsWith(CACHE_MANAGER_CLASS);
  }

  /** Whether this thread is planning a cache, new or rebuilt. */
  public static boolean isPlanningCache() {
    return isMethodOnCallStack(RELATION_MODULE_CLASS, "apply"::equals);
  }

  /** Whether this thread is in {@code cache()}, {@code persist()} or {@code CACHE TABLE}. */
  public static boolean isAddingCache() {
    return isMethodOnCallStack(
        CACHE_MANAGER_CLASS, methodName -> methodName.startsWith("cacheQuery"));
  }

  /** Whether this thread is searching for unloaded caches to replan after {@code unpersist()}. */
  public static boolean isReplanningAfterUnpersist() {
    return isMethodOnCallStack(CACHE_MANAGER_CLASS, "recacheByCondition"::equals)
        && isMethodOnCallStack(CACHE_MANAGER_CLASS, methodName -> methodName.startsWith("uncache"));
  }

  private static boolean isMethodOnCallStack(String className, Predicate<String> methodName) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        frame.getClassName().equals(className)
                            && methodName.test(frame.getMethodName())));
  }
}
