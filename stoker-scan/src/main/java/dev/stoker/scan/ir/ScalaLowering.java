package dev.stoker.scan.ir;

import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.CollectionLiteral;
import dev.stoker.scan.ir.Expr.Constant;
import dev.stoker.scan.ir.Expr.ForEach;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.Jump;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.Expr.NamedArgument;
import dev.stoker.scan.ir.Expr.Operator;
import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.Expr.Try;
import dev.stoker.scan.ir.Expr.While;
import dev.stoker.scan.ir.Routine.Category;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Converts a Scala syntax tree to the intermediate representation. */
final class ScalaLowering extends SyntaxLowering {
  private static final Expr PLACEHOLDER = new Identifier("_");
  private static final Set<String> TEST_METHODS =
      Set.of("test", "it", "they", "ignore", "scenario", "Scenario", "property", "in");
  private static final Set<String> HOOK_METHODS = Set.of("before", "after");

  ScalaLowering(SourceText source) {
    super(source);
  }

  @Override
  Expr lower(SyntaxNode node) {
    return switch (node.type) {
      case "import_declaration", "package_identifier", "type_definition", "self_type" ->
          ExprFactory.EMPTY;
      case "identifier" -> lowerIdentifier(node.getText());
      case "wildcard" -> PLACEHOLDER;
      case "null_literal", "boolean_literal", "integer_literal" -> new Constant(node.getText());
      case "string" -> lowerStringLiteral(node);
      case "class_definition", "object_definition", "trait_definition", "package_object" ->
          registerRoutineFromDeclaration(node, node, Category.CLASS, List.of());
      case "function_definition" ->
          registerRoutineFromDeclaration(
              node,
              node,
              returnsUnit(node) ? Category.FUNCTION : Category.EXPRESSION_FUNCTION,
              getScalaParameters(node, "parameters"));
      case "block" -> new Block(lowerAll(node.getNamedChildren()));
      case "indented_block", "parenthesized_expression", "finally_clause" ->
          lowerToExpressionOrBlock(node.getNamedChildren());
      case "ascription_expression" -> lowerFirstChild(node);
      case "generic_function" -> lowerChildrenWithFieldName(node, "function");
      case "tuple_expression" -> new CollectionLiteral(lowerAll(node.getNamedChildren()));
      case "val_definition", "var_definition" ->
          new Assignment(
              ExprFactory.createBindingPattern(
                  getBoundNames(node.getChildrenByFieldName("pattern"))),
              lowerChildrenWithFieldName(node, "value"),
              true,
              node.getFieldText("type"),
              getPosition(node));
      case "assignment_expression" -> lowerAssignment(node, "=", false);
      case "field_expression" ->
          createMemberAccessOrCall(
              lowerChildrenWithFieldName(node, "value"),
              node.getFieldText("field"),
              getPosition(node, node, "field"));
      case "postfix_expression" ->
          createMemberAccessOrCall(
              lowerFirstChild(node), getLast(node.getNamedChildren()).getText(), getPosition(node));
      case "call_expression" -> lowerCall(node);
      case "instance_expression" -> lowerObjectCreation(node);
      case "infix_expression" -> lowerInfix(node);
      case "prefix_expression" ->
          new Operator(node.getAllChildren().get(0).getText(), List.of(lowerFirstChild(node)));
      case "lambda_expression", "case_block" -> lowerArgument(node);
      case "if_expression" -> lowerIf(node);
      case "match_expression" ->
          lowerMatch(
              lowerChildrenWithFieldName(node, "value"),
              node.findChildByFieldName("body").orElse(node),
              getPosition(node));
      case "while_expression", "do_while_expression" ->
          new While(
              lowerChildrenWithFieldName(node, "condition"),
              lowerChildrenWithFieldName(node, "body"),
              node.type.startsWith("do"));
      case "for_expression" -> lowerComprehension(node);
      case "try_expression" ->
          new Try(
              lowerChildrenWithFieldName(node, "body"),
              lowerAll(node.getChildrenOfType("catch_clause")),
              lowerToExpressionOrBlock(node.getChildrenOfType("finally_clause")));
      case "catch_clause" ->
          lowerToExpressionOrBlock(node.getNamedChildren()) instanceof Lambda handler
              ? handler.body()
              : ExprFactory.EMPTY;
      case "return_expression" -> lowerJump(Jump.JumpType.RETURN, node);
      case "throw_expression" -> lowerJump(Jump.JumpType.THROW, node);
      default -> lowerChildrenAsBlock(node);
    };
  }

  private static Expr lowerIdentifier(String id) {
    return switch (id) {
      case "this", "super" -> ExprFactory.THIS;
      case "None" -> ExprFactory.NULL;
      default -> new Identifier(id);
    };
  }

  private static SyntaxNode getLast(List<SyntaxNode> nodes) {
    return nodes.get(nodes.size() - 1);
  }

  private static boolean returnsUnit(SyntaxNode function) {
    return function.getFieldText("return_type").equals("Unit")
        || function.getAllChildren().stream().noneMatch(token -> token.type.equals("="));
  }

  /** Returns the names that patterns or lambda parameters bind. */
  private static List<String> getBoundNames(List<SyntaxNode> patterns) {
    List<String> names = new ArrayList<>();
    for (SyntaxNode pattern : patterns) {
      if (pattern.type.equals("identifier") || pattern.type.equals("wildcard")) {
        names.add(pattern.getText());
      } else {
        names.addAll(
            getBoundNames(pattern.getNamedChildren(part -> !part.fieldName.equals("type"))));
      }
    }
    return names;
  }

  /** Creates a call for a known Spark method without parentheses, and otherwise a member access. */
  private static Expr createMemberAccessOrCall(Expr target, String name, SourcePosition position) {
    return SparkApiClassifier.isCallableWithoutParentheses(name)
        ? new Call(target, name, List.of(), position)
        : new MemberAccess(target, name);
  }

  private Expr lowerCall(SyntaxNode node) {
    List<SyntaxNode> argumentLists = new ArrayList<>();
    SyntaxNode function = node;
    while (function.type.equals("call_expression") || function.type.equals("generic_function")) {
      argumentLists.addAll(0, function.getChildrenByFieldName("arguments"));
      Optional<SyntaxNode> inner = function.findChildByFieldName("function");
      if (inner.isEmpty()) {
        return lowerChildrenAsBlock(node);
      }
      function = inner.get();
    }
    boolean hasReceiver = function.type.equals("field_expression");
    if (!hasReceiver && !function.type.equals("identifier")) {
      return new Call(lower(function), "apply", lowerArguments(argumentLists), getPosition(node));
    }
    String name = hasReceiver ? function.getFieldText("field") : function.getText();
    if (!hasReceiver && isInClassBody() && !argumentLists.isEmpty()) {
      if (argumentLists.size() == 2 && TEST_METHODS.contains(name)) {
        return defineTestOrHook(
            argumentLists.get(0), node, Category.TEST, () -> lowerArguments(argumentLists));
      } else if (argumentLists.size() == 1 && HOOK_METHODS.contains(name)) {
        return defineTestOrHook(
            function, node, Category.FUNCTION, () -> lowerArguments(argumentLists));
      }
    }
    if (!hasReceiver && name.equals("break")) {
      return new Jump(Jump.JumpType.BREAK, ExprFactory.EMPTY, node.getStartOffset());
    }
    Expr receiver = hasReceiver ? lowerChildrenWithFieldName(function, "value") : null;
    List<Expr> arguments = lowerArguments(argumentLists);
    SourcePosition position = getPosition(node, function, "field");
    return receiver != null
            && name.equals("foldLeft")
            && arguments.size() == 2
            && arguments.get(1) instanceof Lambda step
            && !step.parameters().isEmpty()
        ? createFoldLoop(receiver, arguments.get(0), step, position)
        : createCallOrForEachLoop(receiver, name, arguments, position);
  }

  private Expr defineTestOrHook(
      SyntaxNode title, SyntaxNode declaration, Category category, Supplier<List<Expr>> body) {
    String name = title.getText().replaceAll("^\\(s?|\\)$|\"", "").replaceAll("\\s+", " ");
    return createAndRegisterRoutine(
        name, category, "", List.of(), declaration, () -> new Block(body.get()));
  }

  private static Expr createFoldLoop(
      Expr items, Expr initialValue, Lambda step, SourcePosition position) {
    List<String> names = step.parameters();
    Expr accumulator = new Identifier(names.get(0));
    Expr iteration = new Assignment(accumulator, step.body(), false, "", position);
    return new Block(
        List.of(
            new Assignment(accumulator, initialValue, true, "", position),
            new ForEach(
                ExprFactory.createBindingPattern(names.subList(1, names.size())),
                items,
                iteration,
                false),
            accumulator));
  }

  private List<Expr> lowerArguments(List<SyntaxNode> argumentLists) {
    List<Expr> arguments = new ArrayList<>();
    for (SyntaxNode list : argumentLists) {
      for (SyntaxNode argument :
          list.type.equals("arguments") ? list.getNamedChildren() : List.of(list)) {
        arguments.add(lowerArgument(argument));
      }
    }
    return arguments;
  }

  /** Lowers an argument. Case blocks, by-name blocks and placeholder expressions become lambdas. */
  private Expr lowerArgument(SyntaxNode node) {
    if (node.type.equals("assignment_expression")) {
      return new NamedArgument(
          node.getFieldText("left"), lowerChildrenWithFieldName(node, "right"));
    } else if (node.type.equals("case_block")) {
      List<SyntaxNode> clauses = node.getChildrenOfType("case_clause");
      return clauses.size() == 1
          ? new Lambda(
              getBoundNames(clauses.get(0).getChildrenByFieldName("pattern")),
              lowerChildrenWithFieldName(clauses.get(0), "body"))
          : new Lambda(List.of("_"), lowerMatch(PLACEHOLDER, node, getPosition(node)));
    }
    boolean isBlock = node.type.equals("block");
    List<SyntaxNode> statements = isBlock ? node.getNamedChildren() : List.of(node);
    if (!statements.isEmpty() && statements.get(0).type.equals("lambda_expression")) {
      // The grammar may end the lambda node before the end of its block.
      SyntaxNode lambda = statements.get(0);
      List<SyntaxNode> body = lambda.getNamedChildren(part -> !part.fieldName.equals("parameters"));
      body.addAll(statements.subList(1, statements.size()));
      return new Lambda(
          getBoundNames(lambda.getChildrenByFieldName("parameters")),
          lowerToExpressionOrBlock(body));
    }
    Expr value = lowerToExpressionOrBlock(statements);
    boolean usesPlaceholder =
        (value.getChainRoot().equals(PLACEHOLDER) && value != PLACEHOLDER)
            || (value instanceof Call call && call.arguments().contains(PLACEHOLDER));
    if (usesPlaceholder) {
      return new Lambda(List.of("_"), value);
    }
    return isBlock && !(value instanceof Identifier) ? new Lambda(List.of(), value) : value;
  }

  private Expr lowerObjectCreation(SyntaxNode node) {
    List<SyntaxNode> parts = node.getNamedChildren();
    boolean hasTypeName = !parts.isEmpty() && !parts.get(0).type.equals("template_body");
    String name = hasTypeName ? TypeNameUtils.getSimpleName(parts.get(0).getText()) : "Object";
    for (SyntaxNode body : node.getChildrenOfType("template_body")) {
      createAndRegisterRoutine(
          name, Category.CLASS, "", List.of(), body, () -> lowerChildrenAsBlock(body));
    }
    return new Call(
        null, name, lowerArguments(node.getChildrenOfType("arguments")), getPosition(node));
  }

  private Expr lowerInfix(SyntaxNode node) {
    String operator = node.getFieldText("operator");
    List<SyntaxNode> right = node.getChildrenByFieldName("right");
    if (isInClassBody() && TEST_METHODS.contains(operator)) {
      return defineTestOrHook(
          node.findChildByFieldName("left").orElse(node),
          node,
          Category.TEST,
          () -> lowerArguments(right));
    }
    String symbol = operator.equals("ne") ? "!=" : operator.equals("eq") ? "==" : operator;
    if (symbol.matches("[-+*/:]+=")) {
      return lowerAssignment(node, symbol, false);
    } else if (!symbol.isEmpty() && Character.isLetter(symbol.charAt(0))) {
      return createCallOrForEachLoop(
          lowerChildrenWithFieldName(node, "left"),
          symbol,
          lowerArguments(right),
          getPosition(node, node, "operator"));
    }
    return new Operator(
        symbol,
        List.of(
            lowerChildrenWithFieldName(node, "left"), lowerChildrenWithFieldName(node, "right")));
  }

  private Expr lowerMatch(Expr value, SyntaxNode block, SourcePosition position) {
    Expr subject = new Identifier("match");
    List<Expr> conditions = new ArrayList<>();
    List<Expr> branches = new ArrayList<>();
    for (SyntaxNode clause : block.getChildrenOfType("case_clause")) {
      String patternText = clause.getFieldText("pattern");
      boolean matchesNone = patternText.equals("None") || patternText.equals("null");
      boolean isNullCheck =
          (matchesNone || patternText.startsWith("Some("))
              && clause.getChildrenOfType("guard").isEmpty();
      conditions.add(
          isNullCheck
              ? new Operator(matchesNone ? "==" : "!=", List.of(subject, ExprFactory.NULL))
              : ExprFactory.UNKNOWN_VALUE);
      Expr binding =
          new Assignment(
              ExprFactory.createBindingPattern(
                  getBoundNames(clause.getChildrenByFieldName("pattern"))),
              subject,
              true,
              "",
              position);
      branches.add(new Block(List.of(binding, lowerChildrenWithFieldName(clause, "body"))));
    }
    // An unmatched value throws MatchError, so the last case can be the else branch.
    Expr lastBranch = branches.isEmpty() ? ExprFactory.EMPTY : branches.remove(branches.size() - 1);
    return new Block(
        List.of(
            new Assignment(subject, value, true, "", position),
            createIfChain(conditions, branches, lastBranch)));
  }

  private Expr lowerComprehension(SyntaxNode node) {
    boolean yieldsCollection =
        node.getAllChildren().stream().anyMatch(token -> token.type.equals("yield"));
    Expr result = lowerChildrenWithFieldName(node, "body");
    List<SyntaxNode> enumerators =
        node.findChildByFieldName("enumerators")
            .map(SyntaxNode::getNamedChildren)
            .orElse(List.of());
    for (int i = enumerators.size() - 1; i >= 0; i--) {
      List<SyntaxNode> parts =
          enumerators.get(i).getNamedChildren(part -> !part.type.equals("guard"));
      if (parts.size() == 2) {
        Expr item = ExprFactory.createBindingPattern(getBoundNames(parts.subList(0, 1)));
        result = new ForEach(item, lower(parts.get(1)), result, yieldsCollection);
      }
    }
    return result;
  }
}
