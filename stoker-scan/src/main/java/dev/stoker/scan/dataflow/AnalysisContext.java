package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.TestLifecycleRole;
import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The mutable state of one function's dataflow analysis, and the primitive operations on it. */
public final class AnalysisContext {
  final LoweredFile loweredFile;
  public final CacheUsageRecorder cacheUsage = new CacheUsageRecorder();
  public final AliasTracker aliasTracker;

  public CacheFlowState state = CacheFlowState.ENTRY;
  public VariableScope scope;

  /** The conditions whose value is known at this point. A new cache copies them. */
  Map<String, Boolean> pathConditions = Map.of();

  /** The number of enclosing loops and lambdas. */
  int loopDepth;

  private final Routine entryRoutine;
  private int temporaryCount;

  public AnalysisContext(LoweredFile loweredFile, Routine routine) {
    this.loweredFile = loweredFile;
    this.entryRoutine = routine;
    this.aliasTracker = new AliasTracker(loweredFile.getFieldTypes());
    this.scope = new VariableScope(routine, null);
  }

  boolean isEntryRoutineTest() {
    return entryRoutine.role == TestLifecycleRole.TEST;
  }

  /** Returns an access path for an intermediate value, valid until the end of the statement. */
  String allocateTemporary() {
    return "#" + temporaryCount++;
  }

  int getTemporaryCount() {
    return temporaryCount;
  }

  void dropTemporariesFrom(int firstIndex) {
    if (temporaryCount > firstIndex) {
      state =
          state.mapCaches(
              cache ->
                  cache.withoutMatchingVariables(
                      path ->
                          AccessPathFormat.isTemporary(path)
                              && getTemporaryIndex(path) >= firstIndex));
      while (temporaryCount > firstIndex) {
        aliasTracker.removeVariable("#" + --temporaryCount);
      }
    }
  }

  private static int getTemporaryIndex(String temporary) {
    int dot = temporary.indexOf('.');
    return Integer.parseInt(temporary, 1, dot < 0 ? temporary.length() : dot, 10);
  }

  void assignPath(String target, String source) {
    state = state.mapCaches(cache -> cache.applyAssignment(target, source));
    aliasTracker.assignPath(target, source);
    pathConditions =
        BranchConditionEvaluator.removeConditionsReferencingVariable(pathConditions, target);
    scope.markPathReassigned(target);
  }

  /** Adds {@code value} to the existing contents of {@code container}. */
  void recordValueStoredInContainer(String container, String value) {
    if (!container.isEmpty()) {
      state =
          state.mapCaches(
              cache ->
                  cache.withVariableRelation(
                      container, cache.getVariableRelation(value).toContainerRelation()));
      aliasTracker
          .getOrCreateObjectAtPath(value)
          .containers
          .add(aliasTracker.getOrCreateObjectAtPath(container));
    }
    markValueEscaped(value);
  }

  /** Returns a new access path for an arbitrary element of {@code container}. */
  String createElementPath(String container) {
    String element = allocateTemporary();
    state =
        state.mapCaches(
            cache ->
                cache.getVariableRelation(container) == VariableCacheRelation.CONTAINER
                    ? cache.withVariableRelation(element, VariableCacheRelation.CONTAINER)
                    : cache);
    aliasTracker.getOrCreateObjectAtPath(element).sourceCollection =
        aliasTracker.getOrCreateObjectAtPath(container);
    return element;
  }

  /** Records that {@code path} escapes to code whose reads cannot be counted. */
  void markValueEscaped(String path) {
    aliasTracker.getOrCreateObjectAtPath(path).used = true;
    for (UnreleasedCache cache : state.caches()) {
      if (cache.getVariableRelation(path).compareTo(VariableCacheRelation.DERIVED) >= 0) {
        cacheUsage.markReused(cache.site());
      }
    }
  }

  /** Releases the caches that match {@code filter}, and returns whether any did. */
  boolean markCachesReleased(Predicate<UnreleasedCache> filter) {
    List<UnreleasedCache> releasedCaches = state.caches().stream().filter(filter).toList();
    releasedCaches.forEach(cache -> cacheUsage.recordRelease(cache.site()));
    state = state.filterCaches(filter.negate());
    return !releasedCaches.isEmpty();
  }
}
