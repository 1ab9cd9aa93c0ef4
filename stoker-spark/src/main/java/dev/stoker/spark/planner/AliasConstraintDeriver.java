package dev.stoker.spark.planner;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Derives the constraints of a projection from those of its input. Spark adds a copy of each
 * constraint for each alias of a column in it, so one over n aliased columns becomes 2^n.
 *
 * <p>A renamed column is substituted instead, which gives Spark's result, since Spark later
 * discards the copies that name it. Other copies are limited only if there would be more than
 * {@link #MAX_COPIES}. A subset of the constraints is still true, and only infers fewer filters.
 */
final class AliasConstraintDeriver {
  /** Spark takes about ten seconds for this many, and twice as long for each further column. */
  static final int MAX_COPIES = 4096;

  /** Spark handles up to this many quickly. */
  private static final int FEW_COPIES = 128;

  /** A constraint with fewer uses of columns has at most quadratically many copies. */
  private static final int MIN_WIDE_COLUMN_USES = 3;

  /** {@code isCopy} is true if this projection derived it from another constraint. */
  private record Constraint(Expression predicate, boolean isCopy) {}

  private final List<Expression> inputConstraints;
  private final List<Alias> aliases;

  /** The aliases that are the last use of a column that the projection does not output. */
  private final Set<ExprId> renames = new HashSet<>();

  /** Keyed by the canonical predicate, in Spark's order. */
  private final Map<Expression, Constraint> constraints = new LinkedHashMap<>();

  AliasConstraintDeriver(
      LogicalPlan projection, List<Expression> inputConstraints, List<Alias> aliases) {
    this.inputConstraints = inputConstraints;
    this.aliases = aliases.stream().filter(Alias::deterministic).toList();
    Set<ExprId> liveColumns = new HashSet<>();
    CatalystTreeUtils.getOutput(projection).forEach(column -> liveColumns.add(column.exprId()));
    // Spark infers further constraints from an equality, in an order that depends on every copy.
    for (Expression constraint : inputConstraints) {
      if (constraint instanceof EqualTo) {
        liveColumns.addAll(getColumnIds(constraint));
      }
    }
    for (int index = this.aliases.size() - 1; index >= 0; index--) {
      Alias alias = this.aliases.get(index);
      if (alias.child() instanceof Attribute column && !liveColumns.contains(column.exprId())) {
        renames.add(alias.exprId());
      }
      liveColumns.addAll(getColumnIds(alias.child()));
    }
  }

  /** A quick test that rules out most projections. */
  static boolean mayBeExponential(int constraintCount, int aliasCount) {
    return Math.scalb(constraintCount + 1.0, aliasCount) > FEW_COPIES;
  }

  /** Whether Spark's own derivation would be slow. */
  boolean isExponential() {
    return countConstraintCopies(Set.of()) > FEW_COPIES;
  }

  /** The copies of wide constraints that Spark's result needs. */
  double countRequiredCopies() {
    return countConstraintCopies(renames);
  }

  List<Alias> getAliases() {
    return aliases;
  }

  /**
   * @param isBounded whether a wide constraint gets only one copy, with every alias in it
   */
  List<Expression> deriveConstraints(boolean isBounded) {
    inputConstraints.forEach(predicate -> addConstraint(predicate, false));
    for (Alias alias : aliases) {
      if (alias.child() instanceof Literal literal) {
        addConstraint(new EqualNullSafe(alias.toAttribute(), literal), false);
      } else {
        copyConstraintsForAlias(alias, isBounded);
        addConstraint(new EqualNullSafe(alias.child(), alias.toAttribute()), false);
      }
    }
    return constraints.values().stream().map(Constraint::predicate).toList();
  }

  private void copyConstraintsForAlias(Alias alias, boolean isBounded) {
    for (Constraint constraint : List.copyOf(constraints.values())) {
      Expression predicate = constraint.predicate();
      Expression copy = substituteAlias(predicate, alias);
      if (copy == predicate) {
        continue;
      }
      boolean isLimited = isBounded && hasManyColumnReferences(predicate);
      boolean isRename = renames.contains(alias.exprId());
      if (isRename || (isLimited && constraint.isCopy())) {
        constraints.remove(predicate.canonicalized());
        addConstraint(copy, constraint.isCopy());
      } else if (!isLimited || constraints.size() < FEW_COPIES) {
        addConstraint(copy, true);
      }
    }
  }

  private void addConstraint(Expression predicate, boolean isCopy) {
    constraints.putIfAbsent(predicate.canonicalized(), new Constraint(predicate, isCopy));
  }

  /** Walks the aliases backwards, since each also copies the equalities that earlier ones added. */
  private double countConstraintCopies(Set<ExprId> substitutedAliases) {
    Map<Expression, Integer> laterAliasCounts = new HashMap<>();
    double copyCount = 0;
    for (int index = aliases.size() - 1; index >= 0; index--) {
      Alias alias = aliases.get(index);
      copyCount += countConstraintCopies(alias.child(), laterAliasCounts);
      if (!(alias.child() instanceof Literal) && !substitutedAliases.contains(alias.exprId())) {
        laterAliasCounts.merge(alias.child().canonicalized(), 1, Integer::sum);
      }
    }
    for (Expression constraint : inputConstraints) {
      copyCount += countConstraintCopies(constraint, laterAliasCounts);
    }
    return copyCount;
  }

  private static double countConstraintCopies(
      Expression expression, Map<Expression, Integer> aliasCounts) {
    if (!hasManyColumnReferences(expression)) {
      return 0;
    }
    return findDisjointAliasedSubexpressions(expression, aliasCounts.keySet()).stream()
            .mapToDouble(part -> aliasCounts.getOrDefault(part, 0) + 1)
            .reduce(1, (left, right) -> left * right)
        - 1;
  }

  /** Nested parts exclude each other, so this takes a part itself unless it contains several. */
  private static Set<Expression> findDisjointAliasedSubexpressions(
      Expression part, Set<Expression> aliased) {
    Set<Expression> matches = new HashSet<>();
    for (Expression child : CatalystTreeUtils.getChildren(part)) {
      matches.addAll(findDisjointAliasedSubexpressions(child, aliased));
    }
    return matches.size() <= 1 && aliased.contains(part.canonicalized())
        ? Set.of(part.canonicalized())
        : matches;
  }

  private static Expression substituteAlias(Expression expression, Alias alias) {
    return expression.semanticEquals(alias.child())
        ? alias.toAttribute()
        : CatalystTreeUtils.mapChildren(expression, child -> substituteAlias(child, alias));
  }

  private static boolean hasManyColumnReferences(Expression expression) {
    List<Expression> parts = new ArrayList<>();
    CatalystTreeUtils.visitExpressions(expression, parts::add);
    return parts.stream().filter(Attribute.class::isInstance).count() >= MIN_WIDE_COLUMN_USES;
  }

  private static List<ExprId> getColumnIds(Expression expression) {
    return ScalaInterop.<Attribute>toJavaList(expression.references()).stream()
        .map(Attribute::exprId)
        .toList();
  }
}
