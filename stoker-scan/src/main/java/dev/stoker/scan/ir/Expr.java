package dev.stoker.scan.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The intermediate representation of Java, Scala and Python code. Statements are expressions too.
 */
public sealed interface Expr {
  /** The name of the {@link Call} that represents {@code a[i]}. */
  String INDEX_OPERATOR = "[]";

  record Identifier(String name) implements Expr {}

  /** A string literal without its quotes. */
  record StringLiteral(String value) implements Expr {}

  record Constant(String text) implements Expr {}

  record MemberAccess(Expr target, String name) implements Expr {}

  /** The byte offsets of an expression's start and of the name that a finding points to. */
  record SourcePosition(int startOffset, int nameOffset) {}

  /** A function or method call. A constructor call has no receiver and the name of its class. */
  record Call(@Nullable Expr receiver, String name, List<Expr> arguments, SourcePosition position)
      implements Expr {}

  /** An argument that is passed by name. */
  record NamedArgument(String name, Expr value) implements Expr {}

  /** {@code declaredType} is empty if the source has no type annotation. */
  record Assignment(
      Expr target, Expr value, boolean isDeclaration, String declaredType, SourcePosition position)
      implements Expr {}

  /** Logical and comparison operators use Java's symbols in every language. */
  record Operator(String symbol, List<Expr> operands) implements Expr {}

  /** A tuple, array or collection that lists its elements. */
  record CollectionLiteral(List<Expr> elements) implements Expr {}

  /** A statement sequence, which evaluates to its last statement. */
  record Block(List<Expr> statements) implements Expr {}

  record If(Expr condition, Expr thenBranch, Expr elseBranch) implements Expr {}

  record While(Expr condition, Expr body, boolean isDoWhile) implements Expr {}

  /** With {@code yieldsCollection}, evaluates to a collection of the body's values. */
  record ForEach(Expr item, Expr items, Expr body, boolean yieldsCollection) implements Expr {}

  record Try(Expr body, List<Expr> catchBlocks, Expr finallyBlock) implements Expr {}

  record Jump(JumpType type, Expr value, int offset) implements Expr {
    public enum JumpType {
      RETURN,
      THROW,
      BREAK,
      CONTINUE
    }
  }

  record Lambda(List<String> parameters, Expr body) implements Expr {}

  /** Returns the direct subexpressions in evaluation order. */
  default List<Expr> getChildren() {
    if (this instanceof Call call) {
      Expr receiver = call.receiver();
      return receiver == null
          ? call.arguments()
          : Stream.concat(Stream.of(receiver), call.arguments().stream()).toList();
    } else if (this instanceof MemberAccess member) {
      return List.of(member.target());
    } else if (this instanceof NamedArgument named) {
      return List.of(named.value());
    } else if (this instanceof Assignment assignment) {
      return List.of(assignment.value());
    } else if (this instanceof Operator operator) {
      return operator.operands();
    } else if (this instanceof CollectionLiteral group) {
      return group.elements();
    } else if (this instanceof Block block) {
      return block.statements();
    } else if (this instanceof If branch) {
      return List.of(branch.condition(), branch.thenBranch(), branch.elseBranch());
    } else if (this instanceof While loop) {
      return List.of(loop.condition(), loop.body());
    } else if (this instanceof ForEach loop) {
      return List.of(loop.items(), loop.body());
    } else if (this instanceof Try tryExpr) {
      return List.of(tryExpr.body(), new Block(tryExpr.catchBlocks()), tryExpr.finallyBlock());
    } else if (this instanceof Jump jump) {
      return List.of(jump.value());
    }
    return this instanceof Lambda lambda ? List.of(lambda.body()) : List.of();
  }

  /** Returns all subexpressions of {@code type}, including this one, in post-order. */
  default <T extends Expr> List<T> findSubexpressionsOfType(Class<T> type) {
    List<T> matches = new ArrayList<>();
    collectSubexpressionsOfType(type, matches);
    return matches;
  }

  private <T extends Expr> void collectSubexpressionsOfType(Class<T> type, List<T> matches) {
    for (Expr child : getChildren()) {
      child.collectSubexpressionsOfType(type, matches);
    }
    if (type.isInstance(this)) {
      matches.add(type.cast(this));
    }
  }

  /** Returns {@code a.b} for a variable or member access, without {@code this}; otherwise empty. */
  default String toDottedName() {
    if (this instanceof MemberAccess member) {
      String target = member.target().toDottedName();
      return member.target().equals(ExprFactory.THIS)
          ? member.name()
          : target.isEmpty() ? "" : target + "." + member.name();
    }
    return this instanceof Identifier name ? name.name() : "";
  }

  /** Returns the value of a named argument, or this expression if it is not one. */
  default Expr unwrapNamedArgument() {
    return this instanceof NamedArgument named ? named.value() : this;
  }

  /** Whether this chain of calls and member accesses has an element named {@code linkName}. */
  default boolean callChainContainsName(String linkName) {
    if (this instanceof Call call) {
      return call.name().equals(linkName)
          || (call.receiver() != null && call.receiver().callChainContainsName(linkName));
    }
    return this instanceof MemberAccess member
        && (member.name().equals(linkName) || member.target().callChainContainsName(linkName));
  }

  /** Returns the leftmost expression of a chain of calls and member accesses. */
  default Expr getChainRoot() {
    if (this instanceof Call call && call.receiver() != null) {
      return call.receiver().getChainRoot();
    }
    return this instanceof MemberAccess member ? member.target().getChainRoot() : this;
  }
}
