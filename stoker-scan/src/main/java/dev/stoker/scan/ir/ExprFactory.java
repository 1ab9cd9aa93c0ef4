package dev.stoker.scan.ir;

import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.CollectionLiteral;
import dev.stoker.scan.ir.Expr.Constant;
import dev.stoker.scan.ir.Expr.Identifier;
import java.util.List;

/** Constants and factory methods for {@link Expr}. */
public final class ExprFactory {
  public static final Expr EMPTY = new Block(List.of());
  public static final Expr THIS = new Identifier("this");
  public static final Expr NULL = new Constant("null");
  public static final Expr TRUE = new Constant("true");
  public static final Expr FALSE = new Constant("false");

  /** A value that the analysis cannot determine. As a condition, it allows both branches. */
  public static final Expr UNKNOWN_VALUE = EMPTY;

  private ExprFactory() {}

  /** Returns the assignment target that binds {@code names}: one variable, or a tuple of them. */
  public static Expr createBindingPattern(List<String> names) {
    return names.size() == 1
        ? new Identifier(names.get(0))
        : new CollectionLiteral(names.stream().<Expr>map(Identifier::new).toList());
  }
}
