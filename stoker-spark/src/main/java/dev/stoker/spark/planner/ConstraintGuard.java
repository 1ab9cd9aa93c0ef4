package dev.stoker.spark.planner;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ExpressionAccessor;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.EnabledBy;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Replaces Spark's derivation of a projection's constraints where that is exponential. */
@EnabledBy(Setting.RULE_GUARD)
final class ConstraintGuard {
  private static final String LOGICAL = "org.apache.spark.sql.catalyst.plans.logical.";

  private ConstraintGuard() {}

  @Hook(
      type = {LOGICAL + "Project", LOGICAL + "Aggregate"},
      before = "getAllValidConstraints")
  static void deriveConstraints(Call call) {
    LogicalPlan projection = call.getTarget();
    List<Alias> aliases =
        ScalaInterop.toJavaList(call.getArgument(0)).stream()
            .filter(Alias.class::isInstance)
            .map(Alias.class::cast)
            .toList();
    if (aliases.isEmpty()) {
      return;
    }
    List<Expression> inputConstraints =
        ScalaInterop.toJavaList(CatalystTreeUtils.getChildren(projection).get(0).constraints());
    if (!AliasConstraintDeriver.mayBeExponential(inputConstraints.size(), aliases.size())) {
      return;
    }
    AliasConstraintDeriver derivation =
        new AliasConstraintDeriver(projection, inputConstraints, aliases);
    if (derivation.isExponential()) {
      double copyCount = derivation.countRequiredCopies();
      boolean isBounded = copyCount > AliasConstraintDeriver.MAX_COPIES;
      call.setResult(
          ExpressionAccessor.createExpressionSet(derivation.deriveConstraints(isBounded)));
      if (isBounded) {
        BoundedRuleReporter.reportConstraintGrowth(derivation.getAliases(), copyCount);
      }
    }
  }
}
