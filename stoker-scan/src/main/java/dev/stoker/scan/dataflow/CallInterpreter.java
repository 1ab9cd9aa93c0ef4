package dev.stoker.scan.dataflow;

import dev.stoker.scan.dataflow.AliasTracker.AbstractObject;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.TypeNameUtils;
import dev.stoker.scan.ir.ValueType;
import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Applies calls and member accesses to the dataflow state. */
final class CallInterpreter {

  /** One of these called on {@code x.cache()} shows that the result is a map, not a DataFrame. */
  private static final Set<String> MAP_METHODS =
      Set.of(
          "get",
          "put",
          "getIfPresent",
          "invalidate",
          "invalidateAll",
          "clear",
          "remove",
          "size",
          "containsKey");

  private static final Set<String> NON_RETURNING_FUNCTIONS = Set.of("exit", "fail");
  private static final Pattern STORING_METHOD =
      Pattern.compile(
          "(add|append|enqueue|push|put|offer|extend|insert|prepend|update|set|register|track"
              + "|computeIfAbsent|getOrElseUpdate|callback).*");
  private static final Pattern ELEMENT_PRESERVING_METHOD =
      Pattern.compile(
          "\\[]|_\\d|(get|pop|poll|peek|remove|dequeue|to[A-Z]|orElse|with|set|zip).*|head|last|tail"
              + "|values|items|stream|iterator|next|reverse|reversed|copy|build|apply|filter|collect");
  private static final Pattern WRAPPING_FUNCTION =
      Pattern.compile(
          "[A-Z].*|(of|from|create|singleton).*|asList|apply|copy|list|tuple|dict|set|zip|sorted"
              + "|reversed|enumerate|cast|partial|requireNonNull");

  /**
   * Matches wrappers such as {@code withSpark { sc => ... }}, which are assumed to stop the
   * session.
   */
  private static final Pattern SESSION_FIXTURE_FUNCTION =
      Pattern.compile("with\\w*(Spark|Session|Context)\\w*");

  private final AnalysisContext context;
  private final CacheFlowInterpreter flowInterpreter;
  private final CacheCallInterpreter cacheCallInterpreter;
  private final CallInliner callInliner;

  CallInterpreter(AnalysisContext context, CacheFlowInterpreter flowInterpreter) {
    this.context = context;
    this.flowInterpreter = flowInterpreter;
    this.cacheCallInterpreter = new CacheCallInterpreter(context);
    this.callInliner = new CallInliner(context, flowInterpreter);
  }

  String evaluateMemberAccess(String target, String name) {
    if (name.equals("write")) {
      recordRead(target, -1 - context.cacheUsage.getReadCount());
    } else if (!SparkApiClassifier.METADATA_METHODS.contains(name)
        && !target.equals(AccessPathFormat.THIS)) {
      context.markValueEscaped(target);
    }
    return target.isEmpty() ? AccessPathFormat.NO_VALUE : target + "." + name;
  }

  String evaluateCall(Call call) {
    Expr receiverExpr = call.receiver();
    String receiver;
    if (receiverExpr == null) {
      receiver = AccessPathFormat.NO_VALUE;
    } else if (MAP_METHODS.contains(call.name()) && SparkApiClassifier.isCacheCall(receiverExpr)) {
      receiver = flowInterpreter.evaluate(receiverExpr.getChildren().get(0));
    } else {
      receiver = flowInterpreter.evaluate(receiverExpr);
    }
    if (receiverExpr != null && SparkApiClassifier.isCacheCall(call)) {
      return cacheCallInterpreter.evaluateCacheCall(
          call, receiverExpr, receiver.isEmpty() ? context.allocateTemporary() : receiver);
    }
    List<String> arguments = evaluateArguments(call, receiver);
    List<String> inputs = new ArrayList<>(arguments);
    inputs.add(receiver);
    Optional<Routine> localCallee =
        context.loweredFile.findLocalCallee(call, context.scope.routine);
    if (localCallee.isPresent() && callInliner.mayAffectCaches(localCallee.get(), arguments)) {
      return callInliner.inlineCall(localCallee.get(), call, arguments);
    } else if (cacheCallInterpreter.applyIfCacheReleaseCall(call, receiver, inputs)
        || SparkApiClassifier.CACHE_PRESERVING_METHODS.contains(call.name())
        || (call.name().equals("toDF") && arguments.isEmpty())) {
      return receiver;
    }
    arguments.forEach(context::markValueEscaped);
    String result = context.allocateTemporary();
    if (SparkApiClassifier.createsSession(call)) {
      context.aliasTracker.getOrCreateObjectAtPath(result).valueType = ValueType.SESSION;
    } else if (context.aliasTracker.getOrCreateObjectAtPath(receiver).valueType
        == ValueType.OTHER_LIBRARY) {
      context.aliasTracker.getOrCreateObjectAtPath(result).valueType = ValueType.OTHER_LIBRARY;
    } else if (receiverExpr == null && TypeNameUtils.isTypeName(call.name())) {
      context.aliasTracker.recordDeclaredType(result, call.name());
    }
    if (NON_RETURNING_FUNCTIONS.contains(call.name())
        || (call.name().equals("skip") && call.getChainRoot().toDottedName().equals("pytest"))) {
      context.state = CacheFlowState.UNREACHABLE;
    }
    context
        .loweredFile
        .findCacheReturningCallee(call)
        .ifPresent(callee -> cacheCallInterpreter.addReturnedCache(call, callee, result));
    cacheCallInterpreter.applyTableOrViewCall(call, receiver);
    applyDataFrameActionOrTransformation(call, receiver, result);
    propagateCachesThroughContainerCall(call, receiver, arguments, result);
    return result;
  }

  private List<String> evaluateArguments(Call call, String receiver) {
    List<String> paths = new ArrayList<>();
    for (Expr rawArgument : call.arguments()) {
      Expr argument = rawArgument.unwrapNamedArgument();
      if (argument instanceof Lambda lambda) {
        Set<CacheCallSite> existingSites = new HashSet<>();
        context.state.caches().forEach(cache -> existingSites.add(cache.site()));
        paths.add(flowInterpreter.evaluateLambda(lambda, receiver));
        if (!lambda.parameters().isEmpty()
            && SESSION_FIXTURE_FUNCTION.matcher(call.name()).matches()) {
          context.markCachesReleased(cache -> !existingSites.contains(cache.site()));
        }
      } else {
        // Assume that a local function passed as an argument, as to addfinalizer(), is called.
        Call callbackCall = new Call(null, argument.toDottedName(), List.of(), call.position());
        boolean isLocalFunction =
            argument instanceof Identifier
                && context
                    .loweredFile
                    .findLocalCallee(callbackCall, context.scope.routine)
                    .filter(routine -> routine.parent == context.scope.routine)
                    .isPresent();
        paths.add(flowInterpreter.evaluate(isLocalFunction ? callbackCall : argument));
      }
    }
    return paths;
  }

  private void applyDataFrameActionOrTransformation(Call call, String receiver, String result) {
    String name = call.name();
    boolean isTransformation = SparkApiClassifier.TRANSFORMATIONS.contains(name);
    if (SparkApiClassifier.ACTIONS.contains(name)) {
      recordRead(receiver, call.position().nameOffset());
    } else if (!isTransformation && !SparkApiClassifier.METADATA_METHODS.contains(name)) {
      context.markValueEscaped(receiver);
    }
    if (isTransformation
        || SparkApiClassifier.SORT_METHODS.contains(name)
        || name.equals(Expr.INDEX_OPERATOR)) {
      AbstractObject source = context.aliasTracker.getOrCreateObjectAtPath(receiver);
      source.used = true;
      context.aliasTracker.getOrCreateObjectAtPath(result).upstream =
          AccessPathFormat.isTemporary(receiver) ? source.upstream : source;
      context.state =
          context.state.mapCaches(
              cache -> {
                VariableCacheRelation relation = cache.getVariableRelation(receiver);
                if (relation == VariableCacheRelation.CONTAINER || !cache.isBelowRelationLimit()) {
                  context.cacheUsage.markReused(cache.site());
                }
                boolean isDerived =
                    relation == VariableCacheRelation.ALIAS
                        || relation == VariableCacheRelation.DERIVED;
                return isDerived
                    ? cache.withVariableRelation(result, VariableCacheRelation.DERIVED)
                    : cache;
              });
    }
  }

  private void recordRead(String path, int actionId) {
    for (UnreleasedCache cache : context.state.caches()) {
      if (cache.getVariableRelation(path).compareTo(VariableCacheRelation.DERIVED) >= 0) {
        context.cacheUsage.recordRead(cache.site(), actionId, context.loopDepth);
      }
    }
  }

  private void propagateCachesThroughContainerCall(
      Call call, String receiver, List<String> arguments, String result) {
    String name = call.name();
    // Scala's indexing, xs(0), has the syntax of a function call.
    String source =
        call.receiver() == null ? context.scope.resolveNameToAccessPath(name) : receiver;
    boolean preservesElements =
        call.receiver() == null || ELEMENT_PRESERVING_METHOD.matcher(name).matches();
    if (preservesElements
        && !name.equals("filter")
        && !name.startsWith("with")
        && call.receiver() != null) {
      context.aliasTracker.getOrCreateObjectAtPath(result).sourceCollection =
          context.aliasTracker.getOrCreateObjectAtPath(source);
    }

    context.state =
        context.state.mapCaches(
            cache ->
                preservesElements
                        && cache.getVariableRelation(source) == VariableCacheRelation.CONTAINER
                    ? cache.withVariableRelation(result, VariableCacheRelation.CONTAINER)
                    : cache);
    boolean storesArguments = STORING_METHOD.matcher(name).matches();
    boolean wrapsArguments = WRAPPING_FUNCTION.matcher(name).matches();
    boolean hasImplicitReceiver = receiver.isEmpty() || receiver.equals(AccessPathFormat.THIS);
    for (int i = 0; i < arguments.size(); i++) {
      if (name.contains("setattr")
          || (hasImplicitReceiver && (name.startsWith("register") || name.startsWith("track")))) {
        context.recordValueStoredInContainer(
            AccessPathFormat.EXTERNAL_OWNER_PATH, arguments.get(i));
      } else if (storesArguments && !hasImplicitReceiver) {
        context.recordValueStoredInContainer(receiver, arguments.get(i));
      }
      if ((storesArguments && !hasImplicitReceiver)
          || wrapsArguments
          || call.arguments().get(i) instanceof Lambda) {
        context.recordValueStoredInContainer(result, arguments.get(i));
      }
    }
    if (name.equals("yield") && !context.scope.routine.header.contains("@")) {
      arguments.forEach(
          argument ->
              context.recordValueStoredInContainer(AccessPathFormat.EXTERNAL_OWNER_PATH, argument));
    }
  }
}
