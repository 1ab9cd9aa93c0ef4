package dev.stoker.scan.ir;

import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.CollectionLiteral;
import dev.stoker.scan.ir.Expr.Constant;
import dev.stoker.scan.ir.Expr.ForEach;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.If;
import dev.stoker.scan.ir.Expr.Jump;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Expr.NamedArgument;
import dev.stoker.scan.ir.Expr.Operator;
import dev.stoker.scan.ir.Expr.Try;
import dev.stoker.scan.ir.Expr.While;
import dev.stoker.scan.ir.Routine.Category;
import dev.stoker.scan.ir.Routine.Parameter;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Converts a Python syntax tree to the intermediate representation. */
final class PythonLowering extends SyntaxLowering {
  /** The names that the function being lowered declares global or nonlocal. */
  private final Set<String> nonlocalNames = new HashSet<>();

  PythonLowering(SourceText source) {
    super(source);
  }

  @Override
  Expr lowerBody(SyntaxNode node) {
    nonlocalNames.clear();
    return lower(node);
  }

  @Override
  Expr lower(SyntaxNode node) {
    return switch (node.type) {
      case "import_statement", "import_from_statement", "type" -> ExprFactory.EMPTY;
      case "identifier" -> lowerIdentifier(node.getText());
      case "none" -> ExprFactory.NULL;
      case "true" -> ExprFactory.TRUE;
      case "false" -> ExprFactory.FALSE;
      case "integer" -> new Constant(node.getText());
      case "string" -> lowerString(node);
      case "decorated_definition" ->
          node.findChildByFieldName("definition")
              .map(inner -> lowerDefinition(node, inner))
              .orElse(ExprFactory.EMPTY);
      case "function_definition", "class_definition" -> lowerDefinition(node, node);
      case "global_statement", "nonlocal_statement" -> {
        node.getNamedChildren().forEach(name -> nonlocalNames.add(name.getText()));
        yield ExprFactory.EMPTY;
      }
      case "block",
          "expression_statement",
          "parenthesized_expression",
          "await",
          "list_splat",
          "dictionary_splat",
          "as_pattern_target",
          "else_clause",
          "finally_clause" ->
          lowerToExpressionOrBlock(node.getNamedChildren());
      case "keyword_argument" ->
          new NamedArgument(node.getFieldText("name"), lowerChildrenWithFieldName(node, "value"));
      case "pair", "with_item" -> lowerChildrenWithFieldName(node, "value");
      case "tuple",
          "list",
          "set",
          "dictionary",
          "expression_list",
          "pattern_list",
          "tuple_pattern",
          "list_pattern" ->
          new CollectionLiteral(lowerAll(node.getNamedChildren()));
      case "assignment", "augmented_assignment" ->
          node.findChildByFieldName("right").isEmpty()
              ? ExprFactory.EMPTY
              : lowerAssignment(
                  node,
                  node.getFieldText("operator"),
                  !nonlocalNames.contains(node.getFieldText("left")));
      case "named_expression" ->
          new Assignment(
              lowerChildrenWithFieldName(node, "name"),
              lowerChildrenWithFieldName(node, "value"),
              true,
              "",
              getPosition(node));
      case "as_pattern" ->
          new Assignment(
              lowerChildrenWithFieldName(node, "alias"),
              lowerFirstChild(node),
              true,
              "",
              getPosition(node));
      case "attribute" -> lowerAttribute(node);
      case "subscript" ->
          new Call(
              lowerChildrenWithFieldName(node, "value"),
              Expr.INDEX_OPERATOR,
              List.of(lowerChildrenWithFieldName(node, "subscript")),
              getPosition(node));
      case "call" -> lowerCall(node);
      case "lambda" ->
          new Lambda(
              getParameters(node).stream().map(Parameter::name).toList(),
              lowerChildrenWithFieldName(node, "body"));
      case "not_operator" -> new Operator("!", lowerAll(node.getNamedChildren()));
      case "boolean_operator", "binary_operator", "comparison_operator" -> lowerOperator(node);
      case "conditional_expression" -> {
        List<Expr> parts = lowerAll(node.getNamedChildren());
        yield parts.size() == 3
            ? new If(parts.get(1), parts.get(0), parts.get(2))
            : ExprFactory.EMPTY;
      }
      case "if_statement" -> lowerIfStatement(node);
      case "match_statement" -> lowerMatch(node);
      case "while_statement" ->
          appendLoopElseClause(
              new While(
                  lowerChildrenWithFieldName(node, "condition"),
                  lowerChildrenWithFieldName(node, "body"),
                  false),
              node);
      case "for_statement" ->
          appendLoopElseClause(
              new ForEach(
                  lowerChildrenWithFieldName(node, "left"),
                  lowerChildrenWithFieldName(node, "right"),
                  lowerChildrenWithFieldName(node, "body"),
                  false),
              node);
      case "list_comprehension",
          "set_comprehension",
          "dictionary_comprehension",
          "generator_expression" ->
          lowerComprehension(node);
      case "try_statement" ->
          new Try(
              new Block(
                  List.of(
                      lowerChildrenWithFieldName(node, "body"),
                      lowerToExpressionOrBlock(node.getChildrenOfType("else_clause")))),
              node.getChildrenOfType("except_clause").stream()
                  .map(clause -> lowerToExpressionOrBlock(clause.getChildrenOfType("block")))
                  .toList(),
              lowerToExpressionOrBlock(node.getChildrenOfType("finally_clause")));
      case "with_statement" ->
          createTryWithResources(
              node.getChildrenOfType("with_clause").stream()
                  .flatMap(clause -> lowerAll(clause.getNamedChildren()).stream())
                  .toList(),
              lowerChildrenWithFieldName(node, "body"),
              getPosition(node));
      case "yield" -> new Call(null, "yield", lowerAll(node.getNamedChildren()), getPosition(node));
      case "return_statement" -> lowerJump(Jump.JumpType.RETURN, node);
      case "raise_statement" -> lowerJump(Jump.JumpType.THROW, node);
      case "break_statement" -> lowerJump(Jump.JumpType.BREAK, node);
      case "continue_statement" -> lowerJump(Jump.JumpType.CONTINUE, node);
      default -> lowerChildrenAsBlock(node);
    };
  }

  private static Expr lowerIdentifier(String id) {
    return id.equals("self") || id.equals("cls") ? ExprFactory.THIS : new Identifier(id);
  }

  private Expr lowerString(SyntaxNode node) {
    return hasNoStringPrefix(node) ? lowerStringLiteral(node) : lowerChildrenAsBlock(node);
  }

  private boolean hasNoStringPrefix(SyntaxNode string) {
    return !Character.isLetter(
        source.latin1Text.charAt(Math.min(string.getStartOffset(), source.bytes.length - 1)));
  }

  private Expr lowerDefinition(SyntaxNode declaration, SyntaxNode node) {
    return node.type.equals("class_definition")
        ? registerRoutineFromDeclaration(declaration, node, Category.CLASS, List.of())
        : registerRoutineFromDeclaration(declaration, node, Category.FUNCTION, getParameters(node));
  }

  private static List<Parameter> getParameters(SyntaxNode function) {
    List<Parameter> parameters = new ArrayList<>();
    for (SyntaxNode parameter :
        function
            .findChildByFieldName("parameters")
            .map(SyntaxNode::getNamedChildren)
            .orElse(List.of())) {
      SyntaxNode name = parameter;
      while (!name.getNamedChildren().isEmpty()) {
        name = name.getNamedChildren().get(0);
      }
      if (name.type.equals("identifier")
          && !lowerIdentifier(name.getText()).equals(ExprFactory.THIS)) {
        parameters.add(new Parameter(name.getText(), parameter.getFieldText("type")));
      }
    }
    return parameters;
  }

  /** Treats a reference to a release method, as in {@code addCleanup(df.unpersist)}, as a call. */
  private Expr lowerAttribute(SyntaxNode node) {
    String name = node.getFieldText("attribute");
    return SparkApiClassifier.RELEASE_METHODS.contains(name)
        ? new Call(
            lowerChildrenWithFieldName(node, "object"),
            name,
            List.of(),
            getPosition(node, node, "attribute"))
        : lowerMemberAccess(node, "object", "attribute");
  }

  private Expr lowerCall(SyntaxNode node) {
    List<Expr> arguments = new ArrayList<>();
    for (SyntaxNode list : node.getChildrenByFieldName("arguments")) {
      arguments.addAll(
          lowerAll(list.type.equals("argument_list") ? list.getNamedChildren() : List.of(list)));
    }
    SyntaxNode function = node.findChildByFieldName("function").orElse(node);
    return switch (function.type) {
      case "attribute" ->
          new Call(
              lowerChildrenWithFieldName(function, "object"),
              function.getFieldText("attribute"),
              arguments,
              getPosition(node, function, "attribute"));
      case "identifier" -> new Call(null, function.getText(), arguments, getPosition(node));
      default ->
          new Call(
              lowerChildrenWithFieldName(node, "function"), "apply", arguments, getPosition(node));
    };
  }

  private Expr lowerOperator(SyntaxNode node) {
    String pythonOperator = node.getFieldText("operator") + node.getFieldText("operators");
    String symbol =
        switch (pythonOperator) {
          case "and" -> "&&";
          case "or" -> "||";
          case "is" -> "==";
          default -> pythonOperator.startsWith("is") ? "!=" : pythonOperator;
        };
    return new Operator(symbol, lowerAll(node.getNamedChildren()));
  }

  private Expr lowerIfStatement(SyntaxNode node) {
    List<SyntaxNode> clauses = new ArrayList<>(List.of(node));
    clauses.addAll(node.getChildrenOfType("elif_clause"));
    return createIfChain(
        clauses.stream().map(clause -> lowerChildrenWithFieldName(clause, "condition")).toList(),
        clauses.stream().map(clause -> lowerChildrenWithFieldName(clause, "consequence")).toList(),
        lowerToExpressionOrBlock(node.getChildrenOfType("else_clause")));
  }

  private Expr lowerMatch(SyntaxNode node) {
    List<SyntaxNode> clauses =
        node.findChildByFieldName("body").map(SyntaxNode::getNamedChildren).orElse(List.of());
    Expr ifChain =
        createIfChain(
            clauses.stream()
                .map(
                    clause -> isWildcardCase(clause) ? ExprFactory.TRUE : ExprFactory.UNKNOWN_VALUE)
                .toList(),
            clauses.stream()
                .map(clause -> lowerChildrenWithFieldName(clause, "consequence"))
                .toList(),
            ExprFactory.EMPTY);
    return new Block(List.of(lowerChildrenWithFieldName(node, "subject"), ifChain));
  }

  private static boolean isWildcardCase(SyntaxNode clause) {
    return clause.findChildByFieldName("guard").isEmpty()
        && clause.getChildrenOfType("case_pattern").stream()
            .allMatch(pattern -> pattern.getText().equals("_"));
  }

  private Expr appendLoopElseClause(Expr loop, SyntaxNode node) {
    return new Block(List.of(loop, lowerChildrenWithFieldName(node, "alternative")));
  }

  private Expr lowerComprehension(SyntaxNode node) {
    Expr result = lowerChildrenWithFieldName(node, "body");
    List<SyntaxNode> loops = node.getChildrenOfType("for_in_clause");
    for (int i = loops.size() - 1; i >= 0; i--) {
      result =
          new ForEach(
              lowerChildrenWithFieldName(loops.get(i), "left"),
              lowerChildrenWithFieldName(loops.get(i), "right"),
              result,
              true);
    }
    return result;
  }
}
