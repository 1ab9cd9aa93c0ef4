package dev.stoker.scan.dataflow;

import dev.stoker.scan.dataflow.AliasTracker.AbstractObject;
import dev.stoker.scan.ir.CacheReturningFunction;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.StringLiteral;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.ValueType;
import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies the calls that create and release caches to the dataflow state. */
final class CacheCallInterpreter {

  private final AnalysisContext context;

  CacheCallInterpreter(AnalysisContext context) {
    this.context = context;
  }

  String evaluateCacheCall(Call call, Expr receiverExpr, String receiver) {
    AbstractObject cachedObject = context.aliasTracker.getOrCreateObjectAtPath(receiver);
    if (cachedObject.valueType != ValueType.UNKNOWN) {
      return receiver;
    }
    // Caching a DataFrame that another file returned cached replaces that entry in the state.
    context.state =
        context.state.filterCaches(
            cache ->
                cache.site().externalCallee().isEmpty()
                    || cache.getVariableRelation(receiver) != VariableCacheRelation.ALIAS);
    // This cache reads its upstream caches, so they count as reused. Remove its aliases from their
    // relations: releasing it is not a misdirected release.
    Set<String> aliases = context.aliasTracker.getAliases(receiver);
    context.state =
        context.state.mapCaches(
            cache -> {
              if (cache.getVariableRelation(receiver).compareTo(VariableCacheRelation.DERIVED)
                  >= 0) {
                context.cacheUsage.markReused(cache.site());
              }
              return cache.getVariableRelation(receiver).allowsCacheRelease()
                  ? cache
                  : cache.withoutMatchingVariables(aliases::contains);
            });
    Map<String, VariableCacheRelation> relations = new HashMap<>();
    if (cachedObject.upstream != null) {
      context
          .aliasTracker
          .getPathsReferringToObject(cachedObject.upstream)
          .forEach(path -> relations.put(path, VariableCacheRelation.UPSTREAM));
    }
    for (AbstractObject container = cachedObject.sourceCollection;
        container != null;
        container = container.sourceCollection) {
      context
          .aliasTracker
          .getPathsReferringToObject(container)
          .forEach(path -> relations.put(path, VariableCacheRelation.CONTAINER));
      container.elements.forEach(
          element ->
              context
                  .aliasTracker
                  .getPathsReferringToObject(element)
                  .forEach(path -> relations.put(path, VariableCacheRelation.CONTAINER)));
    }
    cachedObject.containers.forEach(
        container ->
            context
                .aliasTracker
                .getPathsReferringToObject(container)
                .forEach(path -> relations.put(path, VariableCacheRelation.CONTAINER)));
    aliases.forEach(path -> relations.put(path, VariableCacheRelation.ALIAS));
    if (receiverExpr instanceof Call) {
      relations.put(buildAccessPathForPlan(receiverExpr), VariableCacheRelation.ALIAS);
    }
    addUnreleasedCacheToState(
        call,
        receiverExpr.toDottedName(),
        "",
        relations,
        cachedObject.used || cachedObject.sourceCollection != null);
    return receiver;
  }

  /** Adds the cache that {@code callee}, in another file, returns to {@code call}. */
  void addReturnedCache(Call call, CacheReturningFunction callee, String result) {
    addUnreleasedCacheToState(
        call, "", callee.qualifiedName(), Map.of(result, callee.resultRelation()), true);
  }

  private void addUnreleasedCacheToState(
      Call call,
      String receiverName,
      String externalCallee,
      Map<String, VariableCacheRelation> relations,
      boolean usedBefore) {
    if (!context.state.createsCaches()) {
      return;
    }
    VariableScope scope = context.scope;
    Set<String> nonOwningPaths = new HashSet<>(relations.keySet());
    nonOwningPaths.removeIf(
        path -> !relations.getOrDefault(path, VariableCacheRelation.NONE).allowsCacheRelease());
    boolean mayBeReused =
        usedBefore || nonOwningPaths.stream().anyMatch(AccessPathFormat::isFieldPath);
    nonOwningPaths.removeIf(path -> !scope.isRootedAtUnmodifiedParameter(path));
    CacheCallSite site =
        new CacheCallSite(
            call.position(),
            scope.routine,
            receiverName,
            externalCallee,
            !nonOwningPaths.isEmpty(),
            scope.callDepth,
            null,
            CacheCallSite.Disposition.REFERENCED);
    context.cacheUsage.recordCreation(site, context.loopDepth);
    if (mayBeReused || site.cachesParameter()) {
      context.cacheUsage.markReused(site);
    }
    context.state =
        context.state.withAddedCache(
            new UnreleasedCache(site, relations, nonOwningPaths, context.pathConditions, false));
  }

  /** Spark looks up a Dataset's cache by plan, so structurally equal expressions share one path. */
  private String buildAccessPathForPlan(Expr dataFrameExpr) {
    return "plan:"
        + BranchConditionEvaluator.computeExpressionKey(dataFrameExpr, context.scope)
            .replace('.', '/');
  }

  boolean applyIfCacheReleaseCall(Call call, String receiver, List<String> inputs) {
    String name = call.name();
    Expr receiverExpr = call.receiver();
    boolean isSession =
        context.aliasTracker.getOrCreateObjectAtPath(receiver).valueType == ValueType.SESSION
            || (name.equals("stop")
                && SparkApiClassifier.isSessionName(AccessPathFormat.getLastSegment(receiver)))
            || (receiverExpr instanceof Call getter
                && SparkApiClassifier.isSessionName(getter.name()));
    if (SparkApiClassifier.clearsAllCaches(call)
        || (isSession && (name.equals("stop") || name.equals("close")))) {
      context.markCachesReleased(cache -> true);
      return true;
    } else if (!SparkApiClassifier.RELEASE_FUNCTION_NAME.matcher(name).matches()
        || name.equals("uncacheTable")) {
      return false;
    }
    String planPath =
        receiverExpr instanceof Call
            ? buildAccessPathForPlan(receiverExpr)
            : AccessPathFormat.NO_VALUE;
    boolean released =
        context.state.caches().stream()
            .anyMatch(cache -> cache.getVariableRelation(receiver).allowsCacheRelease());
    context.state = context.state.mapCaches(cache -> cache.withVerticesOrEdgesReleased(receiver));
    released |=
        context.markCachesReleased(
            cache ->
                cache.relations().containsKey(planPath)
                    || inputs.stream()
                        .anyMatch(path -> cache.getVariableRelation(path).allowsCacheRelease()));
    if (!released && name.equals("unpersist") && context.state.createsCaches()) {
      for (UnreleasedCache cache : context.state.caches()) {
        if (cache.getVariableRelation(receiver) != VariableCacheRelation.NONE) {
          context.cacheUsage.recordMisdirectedRelease(
              cache.site(), call.position(), cache.getVariableRelation(receiver));
        }
      }
    }
    return true;
  }

  /** Applies calls that refer to a cache by the name of a table or view. */
  void applyTableOrViewCall(Call call, String receiver) {
    if (call.arguments().isEmpty()) {
      return;
    }
    switch (call.name()) {
      case "cacheTable" ->
          addUnreleasedCacheToState(
              call,
              "",
              "",
              Map.of(buildAccessPathForTable(call), VariableCacheRelation.ALIAS),
              true);
      case "createOrReplaceTempView", "createTempView" ->
          context.recordValueStoredInContainer(buildAccessPathForTable(call), receiver);
      case "uncacheTable", "dropTempView" ->
          context.markCachesReleased(
              cache -> cache.relations().containsKey(buildAccessPathForTable(call)));
      case "sql", "table" -> {
        context.state.caches().forEach(cache -> context.cacheUsage.markReused(cache.site()));
        if (call.arguments().get(0) instanceof StringLiteral sql
            && sql.value().regionMatches(true, 0, "uncache", 0, "uncache".length())) {
          context.markCachesReleased(
              cache -> cache.isReleasableThroughMatchingVariable(AccessPathFormat::isTablePath));
        }
      }
      default -> {}
    }
  }

  private String buildAccessPathForTable(Call call) {
    return "table:" + buildAccessPathForPlan(call.arguments().get(0));
  }
}
