package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.CollectionLiteral;
import dev.stoker.scan.ir.Expr.ForEach;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.If;
import dev.stoker.scan.ir.Expr.Jump;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.Expr.NamedArgument;
import dev.stoker.scan.ir.Expr.Operator;
import dev.stoker.scan.ir.Expr.Try;
import dev.stoker.scan.ir.Expr.While;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An abstract interpreter that tracks caches along all paths of a function that do not throw. */
public final class CacheFlowInterpreter {
  private static final int MAX_TUPLE_SIZE = 8;
  private static final Set<String> BOOLEAN_OPERATORS =
      Set.of("==", "!=", "!", "<", ">", "<=", ">=", "===", "&&", "in");

  /** A return, break or continue whose target has not been reached yet. */
  public record PendingJump(Jump.JumpType type, CacheFlowState state, int offset) {}

  private final AnalysisContext context;
  private final CallInterpreter callInterpreter;
  private final AssignmentInterpreter assignmentInterpreter;
  private final List<PendingJump> pendingJumps = new ArrayList<>();

  public CacheFlowInterpreter(AnalysisContext context) {
    this.context = context;
    this.callInterpreter = new CallInterpreter(context, this);
    this.assignmentInterpreter = new AssignmentInterpreter(context, this);
  }

  /** Interprets the current routine and returns its exits. The implicit return has offset -1. */
  public List<PendingJump> interpretFunction() {
    Routine routine = context.scope.routine;
    int firstJumpIndex = pendingJumps.size();
    String lastValue = evaluate(routine.getBody());
    if (routine.category == Routine.Category.EXPRESSION_FUNCTION) {
      context.assignPath(context.scope.returnPath, lastValue);
    }
    pendingJumps.add(new PendingJump(Jump.JumpType.RETURN, context.state, -1));
    return removePendingJumpsFromIndex(firstJumpIndex).stream()
        .filter(pendingJump -> pendingJump.type() == Jump.JumpType.RETURN)
        .toList();
  }

  /** Evaluates {@code expr} and returns the access path of its value. */
  String evaluate(Expr expr) {
    if (context.state.isUnreachable()) {
      return AccessPathFormat.NO_VALUE;
    }
    context.loweredFile.consumeStepBudget(context.state.caches().size(), context.scope.routine);
    if (expr instanceof Identifier name) {
      return context.scope.resolveNameToAccessPath(name.name());
    } else if (expr instanceof MemberAccess member) {
      return callInterpreter.evaluateMemberAccess(evaluate(member.target()), member.name());
    } else if (expr instanceof Call call) {
      return callInterpreter.evaluateCall(call);
    } else if (expr instanceof NamedArgument named) {
      return evaluate(named.value());
    } else if (expr instanceof Block block) {
      return evaluateBlock(block);
    } else if (expr instanceof If branch) {
      return evaluateIf(branch);
    } else if (expr instanceof ForEach loop) {
      return evaluateForEach(loop);
    } else if (expr instanceof Try tryExpr) {
      return evaluateTry(tryExpr);
    } else if (expr instanceof Lambda lambda) {
      return evaluateLambda(lambda, AccessPathFormat.NO_VALUE);
    } else if (expr instanceof CollectionLiteral
        || (expr instanceof Operator operator && !BOOLEAN_OPERATORS.contains(operator.symbol()))) {
      return evaluateCollection(
          expr.getChildren(),
          expr instanceof CollectionLiteral && expr.getChildren().size() <= MAX_TUPLE_SIZE);
    } else if (expr instanceof Assignment assignment) {
      return assignmentInterpreter.applyAssignmentToState(assignment);
    } else if (expr instanceof While loop) {
      evaluateLoopToFixedPoint(loop.condition(), () -> evaluate(loop.body()), loop.isDoWhile());
    } else if (expr instanceof Jump jump) {
      evaluateJump(jump);
    } else {
      expr.getChildren().forEach(this::evaluate);
    }
    return AccessPathFormat.NO_VALUE;
  }

  private String evaluateBlock(Block block) {
    int declarationCount = context.scope.enterBlock();
    int temporaryCount = context.getTemporaryCount();
    String lastValue = AccessPathFormat.NO_VALUE;
    for (Expr statement : block.statements()) {
      context.dropTemporariesFrom(temporaryCount);
      lastValue = evaluate(statement);
    }
    context.scope.exitBlock(declarationCount);
    return lastValue;
  }

  /** With {@code isTuple}, each element is tracked separately as a member of the result. */
  private String evaluateCollection(List<Expr> parts, boolean isTuple) {
    String collection = context.allocateTemporary();
    List<AliasTracker.AbstractObject> elements = new ArrayList<>();
    for (Expr part : parts) {
      int temporaryCount = context.getTemporaryCount();
      String path = evaluate(part);
      if (isTuple) {
        context.assignPath(AccessPathFormat.getTupleElementPath(collection, elements.size()), path);
        context
            .aliasTracker
            .getOrCreateObjectAtPath(path)
            .containers
            .add(context.aliasTracker.getOrCreateObjectAtPath(collection));
        context.markValueEscaped(path);
      } else {
        context.recordValueStoredInContainer(collection, path);
      }
      elements.add(context.aliasTracker.getOrCreateObjectAtPath(path));
      context.dropTemporariesFrom(temporaryCount);
    }
    context.aliasTracker.getOrCreateObjectAtPath(collection).elements = elements;
    return collection;
  }

  private String evaluateIf(If branch) {
    String result = context.allocateTemporary();
    evaluateAndDiscard(branch.condition());
    CacheFlowState entryState = context.state;
    Map<String, Boolean> pathConditions = context.pathConditions;
    Map<String, Boolean> exitConditions = pathConditions;
    CacheFlowState exitState = CacheFlowState.UNREACHABLE;
    for (boolean conditionValue : new boolean[] {true, false}) {
      int temporaryCount = context.getTemporaryCount();
      context.state = filterStateByBranchCondition(entryState, branch.condition(), conditionValue);
      context.pathConditions =
          BranchConditionEvaluator.addImpliedConditions(
              pathConditions, branch.condition(), conditionValue, context.scope);
      context.assignPath(
          result, evaluate(conditionValue ? branch.thenBranch() : branch.elseBranch()));
      context.dropTemporariesFrom(temporaryCount);
      exitState = exitState.join(context.state);
      exitConditions =
          BranchConditionEvaluator.intersectConditions(exitConditions, context.pathConditions);
    }
    context.state = exitState;
    context.pathConditions = exitConditions;
    return result;
  }

  private void evaluateAndDiscard(Expr condition) {
    int temporaryCount = context.getTemporaryCount();
    evaluate(condition);
    context.dropTemporariesFrom(temporaryCount);
  }

  private CacheFlowState filterStateByBranchCondition(
      CacheFlowState state, Expr condition, boolean value) {
    return condition.equals(value ? ExprFactory.FALSE : ExprFactory.TRUE)
        ? CacheFlowState.UNREACHABLE
        : state.filterCaches(
            cache ->
                BranchConditionEvaluator.canConditionHaveValue(
                    condition, value, cache, context.scope));
  }

  private String evaluateForEach(ForEach loop) {
    String result = context.allocateTemporary();
    String items = evaluate(loop.items());
    context.markValueEscaped(items);
    int declarationCount = context.scope.enterBlock();
    Runnable iteration =
        () -> {
          context.scope.exitBlock(declarationCount);
          String item = context.createElementPath(items);
          // A loop over a single DataFrame means that it was passed as a varargs argument.
          context.recordValueStoredInContainer(item, items);
          assignmentInterpreter.assignValueToTarget(loop.item(), item, true);
          String value = evaluate(loop.body());
          if (loop.yieldsCollection()) {
            context.recordValueStoredInContainer(result, value);
          }
        };
    evaluateLoopToFixedPoint(ExprFactory.EMPTY, iteration, false);
    context.scope.exitBlock(declarationCount);
    return result;
  }

  /** Evaluates {@code body} until an iteration produces no cache with a new merge key. */
  private void evaluateLoopToFixedPoint(Expr condition, Runnable body, boolean isDoWhile) {
    Map<String, Boolean> pathConditions = context.pathConditions;
    evaluateAndDiscard(condition);
    CacheFlowState zeroIterationState =
        isDoWhile
            ? CacheFlowState.UNREACHABLE
            : filterStateByBranchCondition(context.state, condition, false);
    CacheFlowState iterationState =
        isDoWhile ? context.state : filterStateByBranchCondition(context.state, condition, true);
    CacheFlowState exitState = CacheFlowState.UNREACHABLE;
    Set<List<Object>> visitedKeys = new HashSet<>();
    int releaseCount = context.cacheUsage.getReleaseCount();
    context.loopDepth++;
    while (!iterationState.isUnreachable()) {
      int firstJumpIndex = pendingJumps.size();
      int temporaryCount = context.getTemporaryCount();
      context.state = iterationState;
      body.run();
      CacheFlowState backEdgeState =
          context.state.join(removeJumpsAndJoinStates(firstJumpIndex, Jump.JumpType.CONTINUE));
      context.state = removeJumpsAndJoinStates(firstJumpIndex, Jump.JumpType.BREAK);
      CacheFlowState breakState = context.state;
      context.state = backEdgeState;
      context.dropTemporariesFrom(temporaryCount);
      exitState =
          exitState
              .join(breakState)
              .join(filterStateByBranchCondition(context.state, condition, false));
      CacheFlowState nextIterationState =
          filterStateByBranchCondition(
              context.state.mapCaches(UnreleasedCache::markAsFromPreviousIteration),
              condition,
              true);
      iterationState =
          new CacheFlowState(
              false,
              nextIterationState
                  .filterCaches(cache -> visitedKeys.add(cache.getMergeKey()))
                  .caches());
    }
    context.loopDepth--;
    // Assume that a loop which releases a cache runs at least once when that cache exists.
    Set<CacheCallSite> released = context.cacheUsage.getSitesReleasedSince(releaseCount);
    context.state =
        exitState.join(zeroIterationState.filterCaches(cache -> !released.contains(cache.site())));
    context.pathConditions =
        BranchConditionEvaluator.intersectConditions(pathConditions, context.pathConditions);
  }

  private String evaluateTry(Try tryExpr) {
    int firstJumpIndex = pendingJumps.size();
    boolean createsCaches = context.state.createsCaches();
    String result = assignmentInterpreter.evaluateIntoTemporary(tryExpr.body());
    CacheFlowState exitState = context.state;
    for (Expr handler : tryExpr.catchBlocks()) {
      context.state = new CacheFlowState(createsCaches, List.of());
      context.assignPath(result, evaluate(handler));
      exitState = exitState.join(context.state);
    }
    for (PendingJump pendingJump : removePendingJumpsFromIndex(firstJumpIndex)) {
      context.state = pendingJump.state();
      evaluateAndDiscard(tryExpr.finallyBlock());
      pendingJumps.add(new PendingJump(pendingJump.type(), context.state, pendingJump.offset()));
    }
    context.state = exitState;
    evaluateAndDiscard(tryExpr.finallyBlock());
    return result;
  }

  /**
   * Evaluates {@code lambda} once at its definition, binding its parameters to elements of {@code
   * items}.
   */
  String evaluateLambda(Lambda lambda, String items) {
    int declarationCount = context.scope.enterBlock();
    int firstJumpIndex = pendingJumps.size();
    for (String parameter : lambda.parameters()) {
      context.assignPath(
          context.scope.declareVariable(parameter, true), context.createElementPath(items));
    }
    context.loopDepth++;
    String result = assignmentInterpreter.evaluateIntoTemporary(lambda.body());
    context.loopDepth--;
    // In Java a return exits the lambda; in Scala it exits the enclosing function.
    if (context.loweredFile.source.language == SourceLanguage.JAVA) {
      String returnPath = context.scope.returnPath;
      CacheFlowState returnState = removeJumpsAndJoinStates(firstJumpIndex, Jump.JumpType.RETURN);
      context.state =
          context.state.join(
              returnState.mapCaches(
                  cache ->
                      cache
                          .applyAssignment(result, returnPath)
                          .withoutMatchingVariables(returnPath::equals)));
    }
    context.scope.exitBlock(declarationCount);
    return result;
  }

  private void evaluateJump(Jump jump) {
    String value = evaluate(jump.value());
    if (jump.type() == Jump.JumpType.RETURN) {
      context.assignPath(context.scope.returnPath, value);
    }
    if (jump.type() != Jump.JumpType.THROW) {
      pendingJumps.add(new PendingJump(jump.type(), context.state, jump.offset()));
    }
    context.state = CacheFlowState.UNREACHABLE;
  }

  private List<PendingJump> removePendingJumpsFromIndex(int firstJumpIndex) {
    List<PendingJump> removed =
        List.copyOf(pendingJumps.subList(firstJumpIndex, pendingJumps.size()));
    pendingJumps.subList(firstJumpIndex, pendingJumps.size()).clear();
    return removed;
  }

  /**
   * Removes the jumps of {@code jumpType} from {@code firstJumpIndex} on, and joins their states.
   */
  private CacheFlowState removeJumpsAndJoinStates(int firstJumpIndex, Jump.JumpType jumpType) {
    CacheFlowState joinedState = CacheFlowState.UNREACHABLE;
    for (PendingJump pendingJump : removePendingJumpsFromIndex(firstJumpIndex)) {
      if (pendingJump.type() == jumpType) {
        joinedState = joinedState.join(pendingJump.state());
      } else {
        pendingJumps.add(pendingJump);
      }
    }
    return joinedState;
  }
}
