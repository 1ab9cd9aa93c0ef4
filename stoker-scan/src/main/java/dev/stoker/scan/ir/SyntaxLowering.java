package dev.stoker.scan.ir;

import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.ForEach;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.If;
import dev.stoker.scan.ir.Expr.Jump;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.Expr.Operator;
import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.Expr.StringLiteral;
import dev.stoker.scan.ir.Expr.Try;
import dev.stoker.scan.ir.Routine.Category;
import dev.stoker.scan.ir.Routine.Parameter;
import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxNode;
import dev.stoker.scan.syntax.UnscannableFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts a syntax tree to routines and expressions. Each language has a subclass. */
abstract class SyntaxLowering {

  final SourceText source;

  /** Lowering a routine's body appends its nested routines. */
  private final List<Routine> routines = new ArrayList<>();

  private @Nullable Routine currentRoutine;

  SyntaxLowering(SourceText source) {
    this.source = source;
  }

  static SyntaxLowering forSource(SourceText source) {
    return switch (source.language) {
      case JAVA -> new JavaLowering(source);
      case SCALA -> new ScalaLowering(source);
      case PYTHON -> new PythonLowering(source);
    };
  }

  /** Lowers {@code node}, falling back to {@link #lowerChildrenAsBlock}. */
  abstract Expr lower(SyntaxNode node);

  final List<Routine> lowerFile(SyntaxNode root) {
    createAndRegisterRoutine(
        "the script", Category.SCRIPT, "", List.of(), root, () -> lowerChildrenAsBlock(root));
    return routines;
  }

  /** Lowers a construct that has no representation of its own to a block of its children. */
  final Expr lowerChildrenAsBlock(SyntaxNode node) {
    if (node.type.equals(SyntaxNode.ERROR_TYPE)
        && currentRoutine != null
        && currentRoutine.syntaxErrorLine == 0) {
      currentRoutine.syntaxErrorLine = node.getLineNumber();
    }
    List<Expr> children = lowerAll(node.getNamedChildren());
    children.add(ExprFactory.EMPTY);
    return new Block(children);
  }

  final List<Expr> lowerAll(List<SyntaxNode> nodes) {
    List<Expr> lowered = new ArrayList<>();
    for (SyntaxNode node : nodes) {
      lowered.add(lower(node));
    }
    return lowered;
  }

  final Expr lowerToExpressionOrBlock(List<SyntaxNode> nodes) {
    return nodes.size() == 1 ? lower(nodes.get(0)) : new Block(lowerAll(nodes));
  }

  final Expr lowerChildrenWithFieldName(SyntaxNode node, String name) {
    return lowerToExpressionOrBlock(node.getChildrenByFieldName(name));
  }

  final Expr lowerFirstChild(SyntaxNode node) {
    return lowerToExpressionOrBlock(node.getNamedChildren().stream().limit(1).toList());
  }

  /** Defines a function or class. Its header starts at {@code declaration} and ends at the body. */
  final Expr registerRoutineFromDeclaration(
      SyntaxNode declaration, SyntaxNode node, Category category, List<Parameter> parameters) {
    Optional<SyntaxNode> body = node.findChildByFieldName("body");
    if (body.isEmpty()) {
      return ExprFactory.EMPTY;
    }
    String header = source.getText(declaration.getStartOffset(), body.get().getStartOffset());
    int index = routines.size();
    createAndRegisterRoutine(
        node.getFieldText("name"),
        category,
        header,
        parameters,
        declaration,
        () -> lowerBody(body.get()));
    Routine routine = routines.get(index);
    routine.returnType =
        node.getFieldText(source.language == SourceLanguage.JAVA ? "type" : "return_type");
    routine.isScalaObject = node.type.equals("object_definition");
    routine.classParameters = getScalaParameters(node, "class_parameters");
    return ExprFactory.EMPTY;
  }

  /**
   * Returns the parameters in the lists of {@code definition} whose node type is {@code listType}.
   */
  static List<Parameter> getScalaParameters(SyntaxNode definition, String listType) {
    return definition.getChildrenOfType(listType).stream()
        .flatMap(list -> list.getNamedChildren().stream())
        .map(
            parameter ->
                new Parameter(parameter.getFieldText("name"), parameter.getFieldText("type")))
        .toList();
  }

  Expr lowerBody(SyntaxNode node) {
    return lower(node);
  }

  final Expr createAndRegisterRoutine(
      String name,
      Category category,
      String header,
      List<Parameter> parameters,
      SyntaxNode declaration,
      Supplier<Expr> body) {
    Routine routine =
        new Routine(
            name,
            category,
            currentRoutine,
            header,
            parameters,
            source.language,
            () -> source.getWords(declaration.getStartOffset(), declaration.getEndOffset()));
    routine.setBodySupplier(
        () -> {
          Routine enclosingRoutine = currentRoutine;
          currentRoutine = routine;
          Expr lowered = body.get();
          currentRoutine = enclosingRoutine;
          return lowered;
        });
    routine.startOffset = declaration.getStartOffset();
    routines.add(routine);
    if (category == Category.CLASS || category == Category.SCRIPT) {
      routine.getBody();
    } else {
      routine.syntaxErrorLine = declaration.getSyntaxErrorLine();
    }
    if (currentRoutine != null && routine.isFunction() && routine.syntaxErrorLine == 0) {
      currentRoutine.functionsByName.computeIfAbsent(name, key -> new ArrayList<>()).add(routine);
    }
    return ExprFactory.EMPTY;
  }

  final boolean isInClassBody() {
    return currentRoutine != null
        && !currentRoutine.isFunction()
        && currentRoutine.category != Category.SCRIPT;
  }

  final Expr lowerIf(SyntaxNode node) {
    return new If(
        lowerChildrenWithFieldName(node, "condition"),
        lowerChildrenWithFieldName(node, "consequence"),
        lowerChildrenWithFieldName(node, "alternative"));
  }

  final Expr lowerJump(Jump.JumpType jumpType, SyntaxNode node) {
    return new Jump(
        jumpType, lowerToExpressionOrBlock(node.getNamedChildren()), node.getStartOffset());
  }

  final Expr lowerMemberAccess(SyntaxNode node, String targetField, String nameField) {
    return new MemberAccess(
        lowerChildrenWithFieldName(node, targetField), node.getFieldText(nameField));
  }

  /** Lowers an assignment; {@code a += b} becomes {@code a = a + b}. */
  final Expr lowerAssignment(SyntaxNode node, String operator, boolean isDeclaration) {
    Expr target = lowerChildrenWithFieldName(node, "left");
    Expr value = lowerChildrenWithFieldName(node, "right");
    boolean isSimpleAssignment = operator.isEmpty() || operator.equals("=");
    Expr assignedValue = isSimpleAssignment ? value : new Operator("+", List.of(target, value));
    return new Assignment(
        target,
        assignedValue,
        isDeclaration && isSimpleAssignment,
        node.getFieldText("type"),
        getPosition(node));
  }

  static Expr createCallOrForEachLoop(
      @Nullable Expr receiver, String name, List<Expr> arguments, SourcePosition position) {
    boolean isForEach =
        name.equals("foreach") || name.equals("forEach") || name.equals("ifPresent");
    if (isForEach && receiver != null && arguments.size() == 1) {
      if (arguments.get(0) instanceof Lambda action) {
        // A return in the lambda ends the iteration, not the enclosing function.
        Expr iteration = new Lambda(List.of(), action.body());
        return new ForEach(
            ExprFactory.createBindingPattern(action.parameters()), receiver, iteration, false);
      } else if (arguments.get(0) instanceof Identifier function) {
        Expr item = new Identifier("_");
        Expr body = new Call(null, function.name(), List.of(item), position);
        return new ForEach(item, receiver, body, false);
      }
    }
    return new Call(receiver, name, arguments, position);
  }

  /** Wraps {@code body} in a try whose finally block closes {@code resources}. */
  static Expr createTryWithResources(List<Expr> resources, Expr body, SourcePosition position) {
    List<Expr> closeCalls = new ArrayList<>();
    for (Expr resource : resources) {
      if (resource instanceof Assignment declaration) {
        closeCalls.add(new Call(declaration.target(), "close", List.of(), position));
      }
    }
    List<Expr> statements = new ArrayList<>(resources);
    statements.add(new Try(body, List.of(), new Block(closeCalls)));
    return new Block(statements);
  }

  /** Builds an if/else-if chain from parallel lists of conditions and branches. */
  static Expr createIfChain(List<Expr> conditions, List<Expr> branches, Expr elseBranch) {
    if (branches.size() > SyntaxNode.MAX_DEPTH) {
      throw new UnscannableFileException(
          "has more than the limit of " + SyntaxNode.MAX_DEPTH + " cases in a statement");
    }
    Expr chain = elseBranch;
    for (int i = branches.size() - 1; i >= 0; i--) {
      chain = new If(conditions.get(i), branches.get(i), chain);
    }
    return chain;
  }

  static Expr lowerStringLiteral(SyntaxNode literal) {
    String quoted = literal.getText();
    int start = 0;
    int end = quoted.length();
    while (start < end && isQuote(quoted.charAt(start))) {
      start++;
    }
    while (start < end && isQuote(quoted.charAt(end - 1))) {
      end--;
    }
    return new StringLiteral(quoted.substring(start, end));
  }

  private static boolean isQuote(char c) {
    return c == '"' || c == '\'';
  }

  static SourcePosition getPosition(SyntaxNode node) {
    int start = node.getStartOffset();
    return new SourcePosition(start, start);
  }

  static SourcePosition getPosition(SyntaxNode node, SyntaxNode nameParent, String nameField) {
    return new SourcePosition(
        node.getStartOffset(),
        nameParent.findChildByFieldName(nameField).orElse(nameParent).getStartOffset());
  }
}
