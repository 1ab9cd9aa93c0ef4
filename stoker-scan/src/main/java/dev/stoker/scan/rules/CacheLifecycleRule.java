package dev.stoker.scan.rules;

import dev.stoker.core.KindIds;
import dev.stoker.scan.dataflow.AccessPathFormat;
import dev.stoker.scan.dataflow.AnalysisContext;
import dev.stoker.scan.dataflow.CacheCallSite;
import dev.stoker.scan.dataflow.CacheFlowInterpreter;
import dev.stoker.scan.dataflow.CacheUsageRecorder;
import dev.stoker.scan.dataflow.UnreleasedCache;
import dev.stoker.scan.dataflow.VariableScope;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.TestLifecycleRole;
import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reports {@code cache-leak}, {@code unpersist-wrong-frame} and {@code cache-unused} from the
 * dataflow analysis of each routine that may cache.
 */
public final class CacheLifecycleRule {
  private static final Set<String> IO_METHODS =
      Set.of("parquet", "orc", "csv", "json", "load", "save", "table", "saveAsTable");

  private final LoweredFile loweredFile;
  private final Map<Routine, Boolean> overwritesInputByRoutine = new HashMap<>();
  private final Map<SourcePosition, RuleViolation> violations = new LinkedHashMap<>();

  /** The cache calls in inlined functions whose cache some caller in this file releases. */
  private final Set<SourcePosition> releasedByCaller = new HashSet<>();

  /**
   * For each cache that a callee leaves unreferenced, whether every calling test then releases it.
   */
  private final Map<SourcePosition, Boolean> releasedByAllTests = new HashMap<>();

  private final Map<RuleViolation, CacheCallSite> leakSites = new HashMap<>();

  /** The variables that the results of cache calls are assigned to. */
  private final Map<SourcePosition, String> variableNames = new HashMap<>();

  private final UnreleasedCachedFieldRule fieldReleaseRule;
  private final CachedReturnAnalyzer cachedReturnAnalyzer;
  private final BiConsumer<Routine, VariableCacheRelation> cachedReturnListener;

  private CacheLifecycleRule(
      LoweredFile loweredFile, BiConsumer<Routine, VariableCacheRelation> cachedReturnListener) {
    this.loweredFile = loweredFile;
    this.cachedReturnListener = cachedReturnListener;
    this.fieldReleaseRule = new UnreleasedCachedFieldRule(loweredFile);
    this.cachedReturnAnalyzer = new CachedReturnAnalyzer(loweredFile);
  }

  /** Calls {@code cachedReturnListener} for each function whose caller must release its result. */
  public static List<RuleViolation> findViolations(
      LoweredFile loweredFile, BiConsumer<Routine, VariableCacheRelation> cachedReturnListener) {
    CacheLifecycleRule rule = new CacheLifecycleRule(loweredFile, cachedReturnListener);
    loweredFile.forEachMatchingRoutine(
        loweredFile::mayRoutineCreateCache, rule::collectCacheViolationsInRoutine);
    loweredFile.forEachMatchingRoutine(
        CachedReturnAnalyzer::isDocumentedAsCached,
        function -> cachedReturnListener.accept(function, VariableCacheRelation.ALIAS));
    return rule.violations.values().stream().filter(rule::shouldReport).toList();
  }

  private boolean shouldReport(RuleViolation violation) {
    CacheCallSite site = leakSites.get(violation);
    if (site == null) {
      return true;
    }
    // If some callers release a cached parameter, report the callers that do not, instead of the
    // callee.
    return site.cachesParameter()
        ? releasedByCaller.contains(site.position()) == (site.inlinedCallPosition() != null)
        : site.inlinedCallPosition() != null
            || !releasedByAllTests.getOrDefault(site.position(), false);
  }

  private void collectCacheViolationsInRoutine(Routine routine) {
    AnalysisContext context = new AnalysisContext(loweredFile, routine);
    for (Routine.Parameter parameter : routine.parameters) {
      context.aliasTracker.recordDeclaredType(
          context.scope.declareParameter(parameter.name()), parameter.type());
    }
    List<CacheFlowInterpreter.PendingJump> exits =
        new CacheFlowInterpreter(context).interpretFunction();
    CacheUsageRecorder cacheUsage = context.cacheUsage;
    Set<CacheCallSite> releasedSites = cacheUsage.getSitesReleasedSince(0);
    for (CacheCallSite site : releasedSites) {
      if (site.disposition() == CacheCallSite.Disposition.UNREFERENCED) {
        releasedByAllTests.putIfAbsent(site.position(), true);
      } else if (site.inlinedCallPosition() != null) {
        releasedByCaller.add(site.position());
      }
    }
    for (Assignment assignment : routine.getBody().findSubexpressionsOfType(Assignment.class)) {
      if (assignment.value() instanceof Call cacheCall
          && (SparkApiClassifier.isCacheCall(cacheCall)
              || loweredFile.findCacheReturningCallee(cacheCall).isPresent())) {
        variableNames.put(cacheCall.position(), assignment.target().toDottedName());
      }
    }
    for (CacheFlowInterpreter.PendingJump exit : exits) {
      for (UnreleasedCache cache : exit.state().caches()) {
        CacheCallSite site = cache.site();
        if (site.disposition() == CacheCallSite.Disposition.UNREFERENCED) {
          releasedByAllTests.put(site.position(), false);
        } else if (isOwnershipTransferred(cache, context.scope)) {
          cacheUsage.markReused(site);
          fieldReleaseRule
              .findViolation(routine, cache)
              .ifPresent(violation -> violations.putIfAbsent(violation.position(), violation));
        } else {
          RuleViolation violation =
              cacheUsage
                  .findMisdirectedRelease(site)
                  .map(release -> createMisdirectedReleaseViolation(routine, site, release))
                  .orElseGet(
                      () ->
                          createLeakViolation(
                              routine, cache, releasedSites.contains(site), exit.offset()));
          violations.putIfAbsent(site.getReportedPosition(), violation);
          leakSites.put(violation, site);
        }
      }
    }
    cachedReturnAnalyzer
        .findReturnValueCacheRelation(context.scope, exits)
        .ifPresent(result -> cachedReturnListener.accept(routine, result));
    for (CacheCallSite site : cacheUsage.getSitesNeverReused()) {
      if (site.callDepth() == 0 && releasedSites.contains(site) && !overwritesItsInput(routine)) {
        String readDescription =
            cacheUsage.wasRead(site) ? "only one action reads" : "no action reads";
        String message =
            getDisplayName(site) + " is cached, but " + readDescription + " it before its release.";
        violations.putIfAbsent(
            site.position(),
            new RuleViolation(KindIds.CACHE_UNUSED, routine, site.position(), message));
      }
    }
  }

  /** Caching a DataFrame before overwriting its input files is useful even with a single read. */
  private boolean overwritesItsInput(Routine routine) {
    return overwritesInputByRoutine.computeIfAbsent(
        routine,
        key ->
            !Collections.disjoint(
                findReadOrWriteLocations(key, "read"), findReadOrWriteLocations(key, "write")));
  }

  /** Returns the paths and table names passed to {@code spark.read} or {@code df.write} chains. */
  private static Set<Expr> findReadOrWriteLocations(Routine routine, String readOrWrite) {
    return routine.getBody().findSubexpressionsOfType(Call.class).stream()
        .filter(call -> IO_METHODS.contains(call.name()) && !call.arguments().isEmpty())
        .filter(call -> call.callChainContainsName(readOrWrite))
        .map(call -> call.arguments().get(0))
        .collect(Collectors.toSet());
  }

  /**
   * Whether other code can release {@code cache}, because it is returned or stored outside {@code
   * scope}.
   */
  private boolean isOwnershipTransferred(UnreleasedCache cache, VariableScope scope) {
    // The caller of a user-defined cache() or persist() owns the cache; UnreleasedCachedFieldRule
    // checks the
    // matching unpersist().
    if (scope.routine.isFunction()
        && SparkApiClassifier.CACHE_METHODS.contains(scope.routine.name)) {
      return true;
    }
    return cache.isReleasableThroughMatchingVariable(
        path -> {
          boolean isStoredOutsideScope =
              AccessPathFormat.isFieldPath(path)
                  || (scope.isRootedAtParameter(path)
                      && (path.contains(".")
                          || cache.getVariableRelation(path) == VariableCacheRelation.CONTAINER));
          return path.equals(scope.returnPath)
              || AccessPathFormat.isMemberPath(path, scope.returnPath)
              || (isStoredOutsideScope && !cache.nonOwningPaths().contains(path))
              || (AccessPathFormat.isTablePath(path)
                  && scope.routine.role == TestLifecycleRole.SUITE_HOOK)
              || (scope.routine.category == Routine.Category.SCRIPT
                  && isGlobalReleasedByFunction(path));
        });
  }

  private boolean isGlobalReleasedByFunction(String global) {
    return loweredFile.getRoutines().stream()
        .anyMatch(
            routine ->
                routine.isFunction()
                    && routine.containsWord("unpersist")
                    && routine.containsWord(AccessPathFormat.getLastSegment(global)));
  }

  private RuleViolation createLeakViolation(
      Routine routine, UnreleasedCache cache, boolean releasedOnSomePath, int returnOffset) {
    CacheCallSite site = cache.site();
    String cacheDescription =
        site.getReportedPosition().equals(site.position())
            ? getDisplayName(site)
                + (site.externalCallee().isEmpty()
                    ? " is cached"
                    : " is returned cached by " + site.externalCallee() + "()")
            : site.routine().name
                + "() leaves a DataFrame cached at line "
                + getLineNumber(site.position());
    String leakDescription;
    if (site.isStoredInField()) {
      leakDescription =
          " in a field, which "
              + routine.getDisplayName()
              + " then overwrites without releasing it.";
    } else if (releasedOnSomePath && returnOffset >= 0) {
      leakDescription =
          ", and the return at line "
              + loweredFile.source.getLineNumber(returnOffset)
              + " skips its release.";
    } else if (releasedOnSomePath) {
      leakDescription =
          ", and one path through " + routine.getDisplayName() + " does not release it.";
    } else if (cache.loopCarried()) {
      leakDescription = " in a loop, and " + routine.getDisplayName() + " never releases it.";
    } else {
      leakDescription = ", and " + routine.getDisplayName() + " never releases it.";
    }
    return new RuleViolation(
        KindIds.CACHE_LEAK,
        site.isStoredInField() ? site.routine() : routine,
        site.getReportedPosition(),
        cacheDescription + leakDescription,
        releasedOnSomePath && returnOffset >= 0
            ? new SourcePosition(returnOffset, returnOffset)
            : site.getReportedPosition().equals(site.position()) ? null : site.position(),
        releasedOnSomePath
            ? "Call unpersist() in a finally block, so that every path runs it."
            : null);
  }

  private RuleViolation createMisdirectedReleaseViolation(
      Routine routine, CacheCallSite site, CacheUsageRecorder.MisdirectedRelease release) {
    String targetDescription =
        release.relation() == VariableCacheRelation.DERIVED
            ? "a DataFrame derived from the one cached at line "
            : "the input of the DataFrame cached at line ";
    String message =
        "This call releases "
            + targetDescription
            + getLineNumber(site.position())
            + ", which stays cached.";
    return new RuleViolation(
        KindIds.UNPERSIST_WRONG_FRAME, routine, release.position(), message, site.position(), null);
  }

  private String getDisplayName(CacheCallSite site) {
    return Stream.of(variableNames.getOrDefault(site.position(), ""), site.receiverName())
        .filter(name -> !name.isEmpty() && !name.equals("_"))
        .findFirst()
        .orElse("A DataFrame or RDD");
  }

  private int getLineNumber(SourcePosition position) {
    return loweredFile.source.getLineNumber(position.nameOffset());
  }
}
