package dev.stoker.scan.resolve;

import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.CollectionLiteral;
import dev.stoker.scan.ir.Expr.ForEach;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The parameters, assignments and loop items that bind each variable of a routine,
 * flow-insensitively.
 */
final class VariableBindings {
  /** {@code type} is empty if undeclared. Names in {@code value} resolve in {@code routine}. */
  record Binding(String type, Expr value, Routine routine) {}

  private static final Set<String> COLLECTION_FACTORIES =
      Set.of("Seq", "List", "Array", "Vector", "Set");

  private final Map<String, List<Binding>> bindingsByName = new HashMap<>();

  VariableBindings(Routine routine, SourceLanguage language) {
    for (List<Routine.Parameter> parameters :
        List.of(routine.parameters, routine.classParameters)) {
      parameters.forEach(
          parameter ->
              addBinding(
                  new Identifier(parameter.name()), parameter.type(), ExprFactory.EMPTY, routine));
    }
    boolean isPython = language == SourceLanguage.PYTHON;
    for (Expr expr : routine.getBody().findSubexpressionsOfType(Expr.class)) {
      // In Java and Scala, only the declaration determines a variable's type.
      if (expr instanceof Assignment assignment && (isPython || assignment.isDeclaration())) {
        addBinding(assignment.target(), assignment.declaredType(), assignment.value(), routine);
      } else if (expr instanceof ForEach loop) {
        getCollectionLiteralElements(loop.items())
            .forEach(element -> addBinding(loop.item(), "", element, routine));
      } else if (expr instanceof Lambda lambda) {
        addBinding(
            ExprFactory.createBindingPattern(lambda.parameters()), "", ExprFactory.EMPTY, routine);
      }
    }
    if (isPython && routine.category == Routine.Category.CLASS) {
      routine
          .functionsByName
          .values()
          .forEach(overloads -> overloads.forEach(this::addSelfAttributeBindings));
    }
  }

  /**
   * Returns the elements of a collection literal, or one unknown value for any other expression.
   */
  private static List<Expr> getCollectionLiteralElements(Expr items) {
    boolean isLiteral =
        items instanceof CollectionLiteral
            || (items instanceof Expr.Call call
                && call.receiver() == null
                && COLLECTION_FACTORIES.contains(call.name()));
    return isLiteral && !items.getChildren().isEmpty()
        ? items.getChildren()
        : List.of(ExprFactory.EMPTY);
  }

  private void addSelfAttributeBindings(Routine method) {
    for (Assignment assignment : method.getBody().findSubexpressionsOfType(Assignment.class)) {
      if (assignment.target() instanceof MemberAccess member
          && member.target().equals(ExprFactory.THIS)) {
        addBinding(
            new Identifier(member.name()), assignment.declaredType(), assignment.value(), method);
      }
    }
  }

  private void addBinding(Expr target, String type, Expr value, Routine routine) {
    if (target instanceof CollectionLiteral group) {
      group.elements().forEach(part -> addBinding(part, "", ExprFactory.EMPTY, routine));
    } else if (target instanceof Identifier name) {
      bindingsByName
          .computeIfAbsent(name.name(), id -> new ArrayList<>())
          .add(new Binding(type.equals("var") ? "" : type, value, routine));
    }
  }

  List<Binding> getBindings(String name) {
    return bindingsByName.getOrDefault(name, List.of());
  }
}
