package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.NamedArgument;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Analyzes a call to a function in the same file by interpreting the callee's body. */
final class CallInliner {
  private static final int MAX_CALL_DEPTH = 3;

  private final AnalysisContext context;
  private final CacheFlowInterpreter flowInterpreter;

  CallInliner(AnalysisContext context, CacheFlowInterpreter flowInterpreter) {
    this.context = context;
    this.flowInterpreter = flowInterpreter;
  }

  /** Whether {@code callee} can be inlined and may create, release or access a cache. */
  boolean mayAffectCaches(Routine callee, List<String> arguments) {
    if (context.scope.callDepth >= MAX_CALL_DEPTH || context.scope.isOnCallStack(callee)) {
      return false;
    } else if (context.loweredFile.mayRoutineCreateCache(callee)
        || callee.containsAnyWord(SparkApiClassifier.RELEASE_METHODS)) {
      return true;
    }
    for (UnreleasedCache cache : context.state.caches()) {
      if (callee.parent == context.scope.routine
          || arguments.stream()
              .anyMatch(path -> cache.getVariableRelation(path).allowsCacheRelease())
          || cache.isReleasableThroughMatchingVariable(
              path ->
                  AccessPathFormat.isFieldPath(path)
                      && callee.containsWord(AccessPathFormat.getLastSegment(path)))) {
        return true;
      }
    }
    return false;
  }

  String inlineCall(Routine callee, Call call, List<String> arguments) {
    String result = context.allocateTemporary();
    int temporaryCount = context.getTemporaryCount();
    Map<String, Boolean> pathConditions = context.pathConditions;
    VariableScope callerScope = context.scope;
    VariableScope calleeScope = new VariableScope(callee, callerScope);
    bindArguments(call, arguments, calleeScope);
    context.scope = calleeScope;
    context.state =
        flowInterpreter.interpretFunction().stream()
            .map(CacheFlowInterpreter.PendingJump::state)
            .reduce(CacheFlowState.UNREACHABLE, CacheFlowState::join);
    context.scope = callerScope;
    context.pathConditions =
        BranchConditionEvaluator.intersectConditions(pathConditions, context.pathConditions);
    context.assignPath(result, calleeScope.returnPath);
    context.aliasTracker.removeVariable(calleeScope.returnPath);
    context.dropTemporariesFrom(temporaryCount);
    context.state =
        context
            .state
            .mapCaches(
                cache ->
                    cache.withoutMatchingVariables(path -> path.startsWith(calleeScope.pathPrefix)))
            .mapCaches(
                cache ->
                    cache.site().callDepth() < calleeScope.callDepth
                        ? cache
                        : convertCacheToCallerScope(cache, call))
            .filterCaches(
                cache ->
                    cache.site().disposition() != CacheCallSite.Disposition.UNREFERENCED
                        || context.isEntryRoutineTest());
    return result;
  }

  private void bindArguments(Call call, List<String> arguments, VariableScope calleeScope) {
    List<String> parameterNames =
        calleeScope.routine.parameters.stream().map(Routine.Parameter::name).toList();
    parameterNames.forEach(
        name -> context.assignPath(calleeScope.declareParameter(name), AccessPathFormat.NO_VALUE));
    for (int i = 0; i < arguments.size() && !parameterNames.isEmpty(); i++) {
      int index =
          call.arguments().get(i) instanceof NamedArgument named
              ? parameterNames.indexOf(named.name())
              : i;
      if (index >= 0 && index < parameterNames.size()) {
        context.assignPath(
            calleeScope.resolveNameToAccessPath(parameterNames.get(index)), arguments.get(i));
      } else {
        // Treat the last parameter as varargs.
        context.recordValueStoredInContainer(
            calleeScope.resolveNameToAccessPath(parameterNames.get(parameterNames.size() - 1)),
            arguments.get(i));
      }
    }
    calleeScope.routine.parameters.forEach(
        parameter ->
            context.aliasTracker.recordDeclaredType(
                calleeScope.resolveNameToAccessPath(parameter.name()), parameter.type()));
  }

  /** Converts a cache that the callee created to the caller's view after {@code call} returns. */
  private static UnreleasedCache convertCacheToCallerScope(UnreleasedCache cache, Call call) {
    CacheCallSite site = cache.site();
    Predicate<String> isVisibleToCaller =
        path ->
            !AccessPathFormat.isPlanOrTablePath(path)
                && !(AccessPathFormat.isFieldPath(path)
                    && cache.nonOwningPaths().contains(path)
                    && !site.cachesParameter());
    CacheCallSite.Disposition disposition;
    if (site.disposition() == CacheCallSite.Disposition.UNREFERENCED
        || !cache.isReleasableThroughMatchingVariable(isVisibleToCaller)) {
      disposition = CacheCallSite.Disposition.UNREFERENCED;
    } else if (cache.isReleasableThroughMatchingVariable(
        path -> AccessPathFormat.isFieldPath(path) && !cache.nonOwningPaths().contains(path))) {
      disposition = CacheCallSite.Disposition.STORED_IN_FIELD;
    } else {
      disposition = site.disposition();
    }
    return cache.withSite(site.propagateToCaller(call.position(), disposition));
  }
}
