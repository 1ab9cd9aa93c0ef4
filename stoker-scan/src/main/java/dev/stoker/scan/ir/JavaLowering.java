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
import dev.stoker.scan.ir.Expr.Operator;
import dev.stoker.scan.ir.Expr.Try;
import dev.stoker.scan.ir.Expr.While;
import dev.stoker.scan.ir.Routine.Category;
import dev.stoker.scan.ir.Routine.Parameter;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Converts a Java syntax tree to the intermediate representation. */
final class JavaLowering extends SyntaxLowering {
  JavaLowering(SourceText source) {
    super(source);
  }

  @Override
  Expr lower(SyntaxNode node) {
    return switch (node.type) {
      case "package_declaration", "import_declaration", "modifiers" -> ExprFactory.EMPTY;
      case "identifier" -> new Identifier(node.getText());
      case "this", "super" -> ExprFactory.THIS;
      case "null_literal", "true", "false", "decimal_integer_literal" ->
          new Constant(node.getText());
      case "string_literal" -> lowerStringLiteral(node);
      case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration" ->
          registerRoutineFromDeclaration(node, node, Category.CLASS, List.of());
      case "method_declaration", "constructor_declaration" ->
          registerRoutineFromDeclaration(node, node, Category.FUNCTION, getParameters(node));
      case "block", "constructor_body" -> new Block(lowerAll(node.getNamedChildren()));
      case "expression_statement", "parenthesized_expression", "yield_statement" ->
          lowerFirstChild(node);
      case "cast_expression" -> lowerChildrenWithFieldName(node, "value");
      case "local_variable_declaration", "field_declaration", "constant_declaration" ->
          lowerDeclaration(node);
      case "resource" ->
          node.findChildByFieldName("value").isPresent()
              ? lowerDeclarator(node, node)
              : lowerFirstChild(node);
      case "assignment_expression" -> lowerAssignment(node, node.getFieldText("operator"), false);
      case "update_expression" ->
          new Assignment(
              lowerFirstChild(node), ExprFactory.UNKNOWN_VALUE, false, "", getPosition(node));
      case "field_access" -> lowerMemberAccess(node, "object", "field");
      case "array_access" ->
          new Call(
              lowerChildrenWithFieldName(node, "array"),
              Expr.INDEX_OPERATOR,
              List.of(lowerChildrenWithFieldName(node, "index")),
              getPosition(node));
      case "method_invocation" ->
          createCallOrForEachLoop(
              node.findChildByFieldName("object").map(this::lower).orElse(null),
              node.getFieldText("name"),
              lowerArguments(node),
              getPosition(node, node, "name"));
      case "object_creation_expression" -> lowerObjectCreation(node);
      case "array_creation_expression" -> lowerChildrenWithFieldName(node, "value");
      case "array_initializer" -> new CollectionLiteral(lowerAll(node.getNamedChildren()));
      case "method_reference" -> lowerMethodReference(node);
      case "lambda_expression" ->
          new Lambda(
              getParameters(node).stream().map(Parameter::name).toList(),
              lowerChildrenWithFieldName(node, "body"));
      case "unary_expression", "binary_expression" ->
          new Operator(node.getFieldText("operator"), lowerAll(node.getNamedChildren()));
      case "if_statement", "ternary_expression" -> lowerIf(node);
      case "switch_expression" -> lowerSwitch(node);
      case "while_statement", "do_statement" ->
          new While(
              lowerChildrenWithFieldName(node, "condition"),
              lowerChildrenWithFieldName(node, "body"),
              node.type.equals("do_statement"));
      case "for_statement" -> lowerForLoop(node);
      case "enhanced_for_statement" ->
          new ForEach(
              lowerChildrenWithFieldName(node, "name"),
              lowerChildrenWithFieldName(node, "value"),
              lowerChildrenWithFieldName(node, "body"),
              false);
      case "try_statement", "try_with_resources_statement" -> lowerTry(node);
      case "return_statement" -> lowerJump(Jump.JumpType.RETURN, node);
      case "throw_statement" -> lowerJump(Jump.JumpType.THROW, node);
      case "break_statement" -> lowerJump(Jump.JumpType.BREAK, node);
      case "continue_statement" -> lowerJump(Jump.JumpType.CONTINUE, node);
      default -> lowerChildrenAsBlock(node);
    };
  }

  private static List<Parameter> getParameters(SyntaxNode function) {
    List<Parameter> parameters = new ArrayList<>();
    for (SyntaxNode list : function.getChildrenByFieldName("parameters")) {
      for (SyntaxNode parameter :
          list.type.equals("identifier") ? List.of(list) : list.getNamedChildren()) {
        SyntaxNode declarator =
            parameter.getChildrenOfType("variable_declarator").stream()
                .findFirst()
                .orElse(parameter);
        String name =
            parameter.type.equals("identifier")
                ? parameter.getText()
                : declarator.getFieldText("name");
        parameters.add(new Parameter(name, parameter.getFieldText("type")));
      }
    }
    return parameters;
  }

  private List<Expr> lowerArguments(SyntaxNode call) {
    return lowerAll(
        call.findChildByFieldName("arguments").map(SyntaxNode::getNamedChildren).orElse(List.of()));
  }

  private Expr lowerDeclaration(SyntaxNode node) {
    List<Expr> variables =
        node.getChildrenByFieldName("declarator").stream()
            .map(declarator -> lowerDeclarator(node, declarator))
            .toList();
    return variables.size() == 1 ? variables.get(0) : new CollectionLiteral(variables);
  }

  private Expr lowerDeclarator(SyntaxNode declaration, SyntaxNode declarator) {
    return new Assignment(
        lowerChildrenWithFieldName(declarator, "name"),
        lowerChildrenWithFieldName(declarator, "value"),
        true,
        declaration.getFieldText("type"),
        getPosition(declarator));
  }

  private Expr lowerObjectCreation(SyntaxNode node) {
    String name = TypeNameUtils.getSimpleName(node.getFieldText("type"));
    for (SyntaxNode body : node.getChildrenOfType("class_body")) {
      createAndRegisterRoutine(
          name, Category.CLASS, "", List.of(), body, () -> lowerChildrenAsBlock(body));
    }
    return new Call(null, name, lowerArguments(node), getPosition(node));
  }

  private Expr lowerMethodReference(SyntaxNode node) {
    List<SyntaxNode> parts = node.getNamedChildren();
    if (parts.size() < 2) {
      return ExprFactory.EMPTY;
    }
    String name = parts.get(parts.size() - 1).getText();
    Expr item = new Identifier("_");
    boolean isTypeQualified =
        TypeNameUtils.isTypeName(TypeNameUtils.getSimpleName(parts.get(0).getText()));
    Expr body;
    if (!isTypeQualified) {
      List<Expr> arguments =
          SparkApiClassifier.RELEASE_METHODS.contains(name) ? List.of() : List.of(item);
      body = new Call(lower(parts.get(0)), name, arguments, getPosition(node));
    } else if (SparkApiClassifier.isCacheableType(parts.get(0).getText())) {
      body = new Call(item, name, List.of(), getPosition(node));
    } else {
      body = new Call(lower(parts.get(0)), name, List.of(item), getPosition(node));
    }
    return new Lambda(List.of("_"), body);
  }

  /** Lowers a switch to a single-iteration loop, so that {@code break} exits it. */
  private Expr lowerSwitch(SyntaxNode node) {
    List<Expr> branches = new ArrayList<>();
    List<SyntaxNode> groups =
        node.findChildByFieldName("body").map(SyntaxNode::getNamedChildren).orElse(List.of());
    boolean usesArrowRules = !groups.isEmpty() && groups.get(0).type.equals("switch_rule");
    boolean hasDefault = false;
    for (SyntaxNode group : groups) {
      hasDefault |=
          group.getChildrenOfType("switch_label").stream()
              .anyMatch(label -> label.getNamedChildren().isEmpty());
      List<SyntaxNode> statements =
          group.getNamedChildren(child -> !child.type.equals("switch_label"));
      if (!statements.isEmpty()) {
        branches.add(lowerToExpressionOrBlock(statements));
      }
    }
    Expr defaultBranch =
        hasDefault && !branches.isEmpty()
            ? branches.remove(branches.size() - 1)
            : ExprFactory.EMPTY;
    Expr ifChain =
        createIfChain(
            Collections.nCopies(branches.size(), ExprFactory.UNKNOWN_VALUE),
            branches,
            defaultBranch);
    Expr body = usesArrowRules ? ifChain : new While(ExprFactory.FALSE, ifChain, true);
    return new Block(List.of(lowerChildrenWithFieldName(node, "condition"), body));
  }

  private Expr lowerForLoop(SyntaxNode node) {
    Expr condition =
        node.findChildByFieldName("condition").map(this::lower).orElse(ExprFactory.TRUE);
    Expr iteration =
        new Block(
            List.of(
                lowerChildrenWithFieldName(node, "body"),
                lowerChildrenWithFieldName(node, "update")));
    return new Block(
        List.of(lowerChildrenWithFieldName(node, "init"), new While(condition, iteration, false)));
  }

  private Expr lowerTry(SyntaxNode node) {
    List<Expr> resources =
        lowerAll(
            node.findChildByFieldName("resources")
                .map(SyntaxNode::getNamedChildren)
                .orElse(List.of()));
    return new Try(
        createTryWithResources(
            resources, lowerChildrenWithFieldName(node, "body"), getPosition(node)),
        node.getChildrenOfType("catch_clause").stream()
            .map(handler -> lowerChildrenWithFieldName(handler, "body"))
            .toList(),
        lowerToExpressionOrBlock(node.getChildrenOfType("finally_clause")));
  }
}
