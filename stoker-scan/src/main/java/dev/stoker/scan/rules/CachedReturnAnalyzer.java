package dev.stoker.scan.rules;

import dev.stoker.scan.dataflow.AccessPathFormat;
import dev.stoker.scan.dataflow.CacheFlowInterpreter;
import dev.stoker.scan.dataflow.UnreleasedCache;
import dev.stoker.scan.dataflow.VariableScope;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.ForEach;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.If;
import dev.stoker.scan.ir.Expr.Jump;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Expr.Try;
import dev.stoker.scan.ir.Expr.While;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.TypeNameUtils;
import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Determines whether a function returns a cached DataFrame on every path that does not throw. The
 * dataflow analysis shows only that some path does, which is insufficient to report a caller in
 * another file.
 */
public final class CachedReturnAnalyzer {
  private static final int MAX_CALL_DEPTH = 16;

  /**
   * Matches annotations and decorators that may retain the result, as fixtures and memoizers do.
   */
  private static final Pattern RETAINING_ANNOTATION =
      Pattern.compile(
          "@(?!(staticmethod|classmethod|[oO]verride|[dD]eprecated|SuppressWarnings|nowarn|throws"
              + "|tailrec|inline|varargs|Since|No[nt][nN]ull|Nullable)\\b)");

  public static final Set<String> DOCSTRING_KEYWORDS =
      Set.of("persisted", "Persisted", "persistent", "Persistent");

  /** Does not match "the persisted DataFrame", which suggests that the callee retains ownership. */
  private static final Pattern CACHED_RETURN_DOCSTRING =
      Pattern.compile(
          "(?i)\\b(returns?:?|result (of this \\w++ )?is)\\s++(a )?persist(ed|ent) DataFrame");

  private final LoweredFile loweredFile;
  private final Map<Routine, Boolean> resultCache = new HashMap<>();
  private int callDepth;

  CachedReturnAnalyzer(LoweredFile loweredFile) {
    this.loweredFile = loweredFile;
  }

  /** Returns the relation of the function's result to a cache that only the result can release. */
  Optional<VariableCacheRelation> findReturnValueCacheRelation(
      VariableScope scope, List<CacheFlowInterpreter.PendingJump> exits) {
    Routine function = scope.routine;
    List<UnreleasedCache> returnedCaches =
        exits.stream()
            .flatMap(exit -> exit.state().caches().stream())
            .filter(cache -> cache.getVariableRelation(scope.returnPath).allowsCacheRelease())
            .toList();
    boolean returnsAlias =
        returnedCaches.stream()
            .allMatch(
                cache ->
                    cache.getVariableRelation(scope.returnPath) == VariableCacheRelation.ALIAS);
    boolean callerOwnsResult =
        function.isFunction()
            && (returnsAlias || mayReturnContainer(function))
            && !returnedCaches.isEmpty()
            && !SparkApiClassifier.CACHE_METHODS.contains(function.name)
            && !function.header.contains("private ")
            && !RETAINING_ANNOTATION.matcher(function.header).find()
            && returnedCaches.stream()
                .noneMatch(cache -> isCacheReferencedOutsideFunction(cache, scope))
            && alwaysReturnsCached(function);
    return callerOwnsResult
        ? Optional.of(returnsAlias ? VariableCacheRelation.ALIAS : VariableCacheRelation.CONTAINER)
        : Optional.empty();
  }

  /** A Python wrapper's DataFrame is cached in the JVM, so its docstring is the only evidence. */
  static boolean isDocumentedAsCached(Routine function) {
    return function.isFunction()
        && function.containsAnyWord(DOCSTRING_KEYWORDS)
        && !RETAINING_ANNOTATION.matcher(function.header).find()
        && function.getBody() instanceof Block body
        && !body.statements().isEmpty()
        && body.statements().get(0) instanceof Expr.StringLiteral docstring
        && CACHED_RETURN_DOCSTRING.matcher(docstring.value()).find()
        && function.getReturnedExprs().stream().allMatch(Call.class::isInstance);
  }

  /**
   * True for a graph or a collection of DataFrames. Other types may have their own release method.
   */
  private static boolean mayReturnContainer(Routine function) {
    return SparkApiClassifier.isCacheableType(function.returnType);
  }

  private static boolean isCacheReferencedOutsideFunction(
      UnreleasedCache cache, VariableScope scope) {
    return cache.isReleasableThroughMatchingVariable(
        path ->
            AccessPathFormat.isFieldPath(path)
                || AccessPathFormat.isTablePath(path)
                || scope.isRootedAtParameter(path));
  }

  private boolean alwaysReturnsCached(Routine function) {
    Boolean result = resultCache.putIfAbsent(function, false);
    if (result == null) {
      result = callDepth++ < MAX_CALL_DEPTH && new MustCacheAnalysis(function).returnsCached();
      callDepth--;
      resultCache.put(function, result);
    }
    return result;
  }

  private final class MustCacheAnalysis {
    private final Routine function;

    /** The variables that hold a cached DataFrame on every path to the current point. */
    private Set<String> cachedVariables = new HashSet<>();

    private boolean unreachable;
    private boolean returnsUncached;

    MustCacheAnalysis(Routine function) {
      this.function = function;
    }

    boolean returnsCached() {
      boolean lastIsCached = evaluateIsCached(function.getBody());
      return !returnsUncached
          && (unreachable
              || (lastIsCached && function.category == Routine.Category.EXPRESSION_FUNCTION));
    }

    private boolean evaluateIsCached(Expr expr) {
      loweredFile.consumeStepBudget(0, function);
      if (unreachable) {
        return true;
      } else if (expr instanceof Identifier name) {
        return cachedVariables.contains(name.name());
      } else if (expr instanceof Call call) {
        return evaluateCallReturnsCached(call);
      } else if (expr instanceof If branch) {
        evaluateIsCached(branch.condition());
        return evaluateBothBranchesAreCached(branch.thenBranch(), branch.elseBranch());
      } else if (expr instanceof Try tryExpr) {
        Expr handlers = new Jump(Jump.JumpType.THROW, ExprFactory.EMPTY, 0);
        for (Expr handler : tryExpr.catchBlocks()) {
          handlers = new If(ExprFactory.UNKNOWN_VALUE, handler, handlers);
        }
        boolean value = evaluateBothBranchesAreCached(tryExpr.body(), handlers);
        evaluateIsCached(tryExpr.finallyBlock());
        return value;
      } else if (expr instanceof While || expr instanceof ForEach || expr instanceof Lambda) {
        return evaluateBothBranchesAreCached(new Block(expr.getChildren()), ExprFactory.EMPTY);
      }
      boolean lastIsCached = false;
      for (Expr child : expr.getChildren()) {
        lastIsCached = evaluateIsCached(child);
      }
      if (expr instanceof Assignment assignment) {
        assignment
            .target()
            .findSubexpressionsOfType(Identifier.class)
            .forEach(name -> cachedVariables.remove(name.name()));
        if (lastIsCached && assignment.target() instanceof Identifier name) {
          cachedVariables.add(name.name());
        }
      } else if (expr instanceof Jump jump) {
        returnsUncached |= jump.type() == Jump.JumpType.RETURN && !lastIsCached;
        unreachable |= jump.type() == Jump.JumpType.RETURN || jump.type() == Jump.JumpType.THROW;
      }
      return unreachable || (lastIsCached && expr instanceof Block);
    }

    private boolean evaluateBothBranchesAreCached(Expr firstBranch, Expr secondBranch) {
      loweredFile.consumeStepBudget(
          Math.min(cachedVariables.size(), LoweredFile.MAX_UNRELEASED_CACHES), function);
      Set<String> cachedBefore = new HashSet<>(cachedVariables);
      boolean firstIsCached = evaluateIsCached(firstBranch);
      Set<String> cachedAfterFirst = cachedVariables;
      boolean firstUnreachable = unreachable;
      cachedVariables = cachedBefore;
      unreachable = false;
      boolean secondIsCached = evaluateIsCached(secondBranch);
      if (unreachable) {
        cachedVariables = cachedAfterFirst;
      } else if (!firstUnreachable) {
        cachedVariables.retainAll(cachedAfterFirst);
      }
      unreachable &= firstUnreachable;
      return firstIsCached && secondIsCached;
    }

    private boolean evaluateCallReturnsCached(Call call) {
      Expr receiver = call.receiver();
      boolean receiverIsCached = receiver != null && evaluateIsCached(receiver);
      boolean hasCachedArgument = false;
      for (Expr argument : call.arguments()) {
        hasCachedArgument |= evaluateIsCached(argument);
      }
      boolean wrapsArguments =
          receiver == null
              && (TypeNameUtils.isTypeName(call.name()) || call.name().equals("apply"));
      if (SparkApiClassifier.isCacheCall(call)) {
        if (receiver instanceof Identifier name) {
          cachedVariables.add(name.name());
        }
        return true;
      } else if (receiver != null && call.name().equals("unpersist")) {
        cachedVariables.remove(receiver.toDottedName());
        return false;
      }
      return (hasCachedArgument && wrapsArguments && mayReturnContainer(function))
          || (receiverIsCached && SparkApiClassifier.CACHE_PRESERVING_METHODS.contains(call.name()))
          || loweredFile.findCacheReturningCallee(call).isPresent()
          || loweredFile
              .findLocalCallee(call, function)
              .filter(CachedReturnAnalyzer.this::alwaysReturnsCached)
              .isPresent();
    }
  }
}
