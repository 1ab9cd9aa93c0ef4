package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.CollectionLiteral;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Applies assignments to the dataflow state. */
final class AssignmentInterpreter {
  private final AnalysisContext context;
  private final CacheFlowInterpreter flowInterpreter;
  private final boolean blockScoped;

  AssignmentInterpreter(AnalysisContext context, CacheFlowInterpreter flowInterpreter) {
    this.context = context;
    this.flowInterpreter = flowInterpreter;
    this.blockScoped = context.loweredFile.source.language != SourceLanguage.PYTHON;
  }

  String applyAssignmentToState(Assignment assignment) {
    String value = flowInterpreter.evaluate(assignment.value());
    if (SparkApiClassifier.isCacheCall(assignment.value())
        && assignment.value() instanceof Call cacheCall) {
      // After `local = field.cache()`, this function owns the cache although a field also refers to
      // it.
      context.state =
          context.state.mapCaches(
              cache ->
                  cache.site().position().equals(cacheCall.position()) && assignment.isDeclaration()
                      ? cache.withAllVariablesNonOwning()
                      : cache);
    }
    String target = assignValueToTarget(assignment.target(), value, assignment.isDeclaration());
    context.aliasTracker.recordDeclaredType(target, assignment.declaredType());
    if (assignment.value().equals(ExprFactory.TRUE)
        || assignment.value().equals(ExprFactory.FALSE)) {
      UnaryOperator<Map<String, Boolean>> addCondition =
          conditions ->
              BranchConditionEvaluator.addImpliedConditions(
                  conditions,
                  assignment.target(),
                  assignment.value().equals(ExprFactory.TRUE),
                  context.scope);
      context.pathConditions = addCondition.apply(context.pathConditions);
      context.state =
          context.state.mapCaches(
              cache -> cache.withPathConditions(addCondition.apply(cache.pathConditions())));
    }
    return blockScoped && assignment.isDeclaration() ? AccessPathFormat.NO_VALUE : target;
  }

  /** Evaluates {@code expr} into a temporary, which later assignments do not affect. */
  String evaluateIntoTemporary(Expr expr) {
    String temporary = context.allocateTemporary();
    context.assignPath(temporary, flowInterpreter.evaluate(expr));
    return temporary;
  }

  String assignValueToTarget(Expr target, String value, boolean isDeclaration) {
    if (target instanceof CollectionLiteral group) {
      for (int i = 0; i < group.elements().size(); i++) {
        String element = context.allocateTemporary();
        context.assignPath(element, AccessPathFormat.getTupleElementPath(value, i));
        context.aliasTracker.getOrCreateObjectAtPath(element).sourceCollection =
            context.aliasTracker.getOrCreateObjectAtPath(value).sourceCollection;
        assignValueToTarget(group.elements().get(i), element, isDeclaration);
      }
      return AccessPathFormat.NO_VALUE;
    } else if (target instanceof Call indexCall) {
      Expr container = indexCall.receiver();
      context.recordValueStoredInContainer(
          flowInterpreter.evaluate(
              container == null ? new Identifier(indexCall.name()) : container),
          value);
      return AccessPathFormat.NO_VALUE;
    }
    boolean isLocal = isDeclaration && context.scope.routine.category != Routine.Category.CLASS;
    String path =
        isLocal && target instanceof Identifier name
            ? context.scope.declareVariable(name.name(), blockScoped)
            : context.scope.resolveExpressionToAccessPath(target);
    if (!path.isEmpty()) {
      context.assignPath(path, value);
    }
    return path;
  }
}
