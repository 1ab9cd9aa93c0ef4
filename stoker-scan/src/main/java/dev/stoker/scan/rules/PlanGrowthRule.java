package dev.stoker.scan.rules;

import dev.stoker.core.KindIds;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.CollectionLiteral;
import dev.stoker.scan.ir.Expr.Constant;
import dev.stoker.scan.ir.Expr.ForEach;
import dev.stoker.scan.ir.Expr.If;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.Expr.Operator;
import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.Expr.While;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reports {@code plan-explosion} for loops that extend a DataFrame's plan without truncating it.
 */
public final class PlanGrowthRule {
  /** The minimum iteration count to report when the plan doubles in each iteration. */
  private static final int MIN_DOUBLING_ITERATIONS = 4;

  /** The minimum iteration count to report when the plan grows linearly. */
  private static final int MIN_LINEAR_ITERATIONS = 20;

  private static final Set<String> LOOP_KEYWORDS =
      Set.of("for", "while", "foreach", "forEach", "foldLeft");
  private static final Set<String> RANGE_FUNCTIONS =
      Set.of("range", "rangeClosed", "to", "until", "Range");
  private static final Set<String> SIZE_METHODS = Set.of("len", "size", "length", "hasNext");
  private static final Set<String> AGGREGATE_METHODS = Set.of("count", "sum", "min", "max", "avg");
  private static final Pattern LINEAGE_TRUNCATING_NAME =
      Pattern.compile("(?i).*(checkpoint|lineage).*");

  /**
   * How a DataFrame's plan depends on the variables at the start of the iteration.
   *
   * @param copyCounts the number of copies of each variable's plan, capped at 2
   */
  private record PlanDependencies(
      Map<String, Integer> copyCounts, boolean isDataset, @Nullable SourcePosition cachePosition) {
    static final PlanDependencies NONE = new PlanDependencies(Map.of(), false, null);

    PlanDependencies mergeWith(PlanDependencies other, boolean sumCounts) {
      Map<String, Integer> mergedCounts = new HashMap<>(copyCounts);
      other.copyCounts.forEach(
          (name, count) ->
              mergedCounts.merge(
                  name, count, (a, b) -> Math.min(2, sumCounts ? a + b : Math.max(a, b))));
      return new PlanDependencies(
          mergedCounts,
          isDataset || other.isDataset,
          cachePosition == null ? other.cachePosition : cachePosition);
    }
  }

  private final LoweredFile loweredFile;
  private final Routine routine;
  private final Set<String> datasetVariables = new HashSet<>();
  private final Map<String, PlanDependencies> dependenciesByVariable = new HashMap<>();

  private PlanGrowthRule(LoweredFile loweredFile, Routine routine) {
    this.loweredFile = loweredFile;
    this.routine = routine;
  }

  public static List<RuleViolation> findViolations(LoweredFile loweredFile) {
    Map<SourcePosition, RuleViolation> violations = new LinkedHashMap<>();
    loweredFile.forEachMatchingRoutine(
        routine ->
            routine.containsAnyWord(LOOP_KEYWORDS)
                && routine.containsAnyWord(SparkApiClassifier.TRANSFORMATIONS),
        routine -> new PlanGrowthRule(loweredFile, routine).checkLoops(violations));
    return List.copyOf(violations.values());
  }

  private void checkLoops(Map<SourcePosition, RuleViolation> violations) {
    routine.parameters.stream()
        .filter(parameter -> isDatasetType(parameter.type()))
        .forEach(parameter -> datasetVariables.add(parameter.name()));
    for (Assignment assignment : routine.getBody().findSubexpressionsOfType(Assignment.class)) {
      if (isDatasetType(assignment.declaredType()) || isDataset(assignment.value())) {
        datasetVariables.add(assignment.target().toDottedName());
      }
    }
    for (While loop : routine.getBody().findSubexpressionsOfType(While.class)) {
      if (!loop.condition().equals(ExprFactory.FALSE)) {
        checkLoop(
            loop.body(),
            getIterationBound(loop.condition()),
            !usesCollectionSize(loop.condition()),
            violations);
      }
    }
    for (ForEach loop : routine.getBody().findSubexpressionsOfType(ForEach.class)) {
      boolean isCounterLoop =
          loop.items() instanceof Call call
              && RANGE_FUNCTIONS.contains(call.name())
              && !usesCollectionSize(call);
      int iterationCount =
          loop.items() instanceof CollectionLiteral literal
              ? literal.elements().size()
              : getIterationBound(loop.items());
      checkLoop(loop.body(), iterationCount, isCounterLoop, violations);
    }
  }

  private static boolean isDatasetType(String type) {
    return type.matches("([\\w.]*sql\\.)?(DataFrame|Dataset([<\\[].*)?)");
  }

  private boolean isDataset(Expr value) {
    if (!(value instanceof Call call) || call.receiver() == null) {
      return datasetVariables.contains(value.toDottedName());
    } else if (SparkApiClassifier.DATASET_ONLY_METHODS.contains(call.name())
        || call.name().equals("toDF")) {
      return true;
    } else if (SparkApiClassifier.TRANSFORMATIONS.contains(call.name())
        || SparkApiClassifier.isCacheCall(call)) {
      return isDataset(call.receiver());
    }
    return call.getChainRoot().toDottedName().equals("spark")
        && !SparkApiClassifier.ACTIONS.contains(call.name())
        && !call.name().equals("parallelize");
  }

  private static boolean usesCollectionSize(Expr limit) {
    return Stream.concat(
            limit.findSubexpressionsOfType(Call.class).stream().map(Call::name),
            limit.findSubexpressionsOfType(MemberAccess.class).stream().map(MemberAccess::name))
        .anyMatch(SIZE_METHODS::contains);
  }

  /**
   * Returns 3 for {@code range(3)}, {@code 1 to 3} or {@code i < 3}; {@code MAX_VALUE} if unknown.
   */
  private static int getIterationBound(Expr limit) {
    boolean hasUpperBound =
        (limit instanceof Call call && RANGE_FUNCTIONS.contains(call.name()))
            || (limit instanceof Operator operator && operator.symbol().startsWith("<"));
    List<Expr> operands = hasUpperBound ? limit.getChildren() : List.of();
    return !operands.isEmpty()
            && operands.get(operands.size() - 1) instanceof Constant number
            && number.text().matches("\\d{1,9}")
        ? Integer.parseInt(number.text())
        : Integer.MAX_VALUE;
  }

  /**
   * Linear growth is reported only if {@code isCounterLoop}: one transformation per column is
   * normal.
   */
  private void checkLoop(
      Expr body,
      int iterationCount,
      boolean isCounterLoop,
      Map<SourcePosition, RuleViolation> violations) {
    if (body.findSubexpressionsOfType(Call.class).stream().anyMatch(this::truncatesLineage)) {
      return;
    }
    dependenciesByVariable.clear();
    Map<String, SourcePosition> assignmentPositions = new LinkedHashMap<>();
    for (Expr expr : body.findSubexpressionsOfType(Expr.class)) {
      loweredFile.consumeStepBudget(0, routine);
      if (expr instanceof Assignment assignment && !assignment.target().toDottedName().isEmpty()) {
        PlanDependencies dependencies = computePlanDependencies(assignment.value());
        dependenciesByVariable.put(assignment.target().toDottedName(), dependencies);
        assignmentPositions.putIfAbsent(assignment.target().toDottedName(), assignment.position());
      } else if (expr instanceof Call call && SparkApiClassifier.isCacheCall(call)) {
        dependenciesByVariable.computeIfPresent(
            call.getChildren().get(0).toDottedName(), (name, old) -> computePlanDependencies(call));
      }
    }
    assignmentPositions.forEach(
        (name, position) -> {
          PlanDependencies dependencies =
              dependenciesByVariable.getOrDefault(name, PlanDependencies.NONE);
          int copyCount = dependencies.copyCounts().getOrDefault(name, 0);
          SourcePosition cachePosition = dependencies.cachePosition();
          boolean doubles = copyCount > 1 || cachePosition != null;
          if (copyCount > 0
              && (dependencies.isDataset() || datasetVariables.contains(name))
              && (doubles
                  ? iterationCount >= MIN_DOUBLING_ITERATIONS
                  : isCounterLoop && iterationCount >= MIN_LINEAR_ITERATIONS)) {
            SourcePosition reportedPosition = cachePosition == null ? position : cachePosition;
            violations.putIfAbsent(
                reportedPosition,
                new RuleViolation(
                    KindIds.PLAN_EXPLOSION,
                    routine,
                    reportedPosition,
                    formatMessage(name, copyCount, cachePosition)));
          }
        });
  }

  private static String formatMessage(
      String name, int copyCount, @Nullable SourcePosition cachePosition) {
    String prefix = "Each iteration derives " + name + " from ";
    if (copyCount > 1) {
      return prefix + "two or more copies of its previous plan, so the plan at least doubles.";
    }
    return cachePosition == null
        ? prefix + "its previous plan, and nothing in the loop truncates the lineage."
        : prefix
            + "its previous plan and caches it, which does not truncate the lineage and doubles the plan string.";
  }

  private boolean truncatesLineage(Call call) {
    return LINEAGE_TRUNCATING_NAME.matcher(call.name()).matches()
        || loweredFile
            .findLocalCallee(call, routine)
            .filter(
                callee ->
                    callee.containsWord("checkpoint") || callee.containsWord("localCheckpoint"))
            .isPresent();
  }

  private PlanDependencies computePlanDependencies(Expr value) {
    String name = value.toDottedName();
    if (!name.isEmpty()) {
      return dependenciesByVariable.getOrDefault(
          name, new PlanDependencies(Map.of(name, 1), false, null));
    } else if (value instanceof If branch) {
      return computePlanDependencies(branch.thenBranch())
          .mergeWith(computePlanDependencies(branch.elseBranch()), false);
    } else if (value instanceof Block block && !block.statements().isEmpty()) {
      return computePlanDependencies(block.statements().get(block.statements().size() - 1));
    } else if (!(value instanceof Call call) || call.receiver() == null) {
      return PlanDependencies.NONE;
    } else if (SparkApiClassifier.isCacheCall(call)) {
      PlanDependencies input = computePlanDependencies(call.receiver());
      return new PlanDependencies(input.copyCounts(), input.isDataset(), call.position());
    } else {
      return computeDependenciesAfterTransformation(call, computePlanDependencies(call.receiver()));
    }
  }

  private PlanDependencies computeDependenciesAfterTransformation(
      Call call, PlanDependencies input) {
    String method = call.name();
    boolean isAggregation =
        AGGREGATE_METHODS.contains(method)
            && call.receiver() instanceof Call grouped
            && grouped.name().equalsIgnoreCase("groupBy");
    if (!SparkApiClassifier.TRANSFORMATIONS.contains(method)
        && !SparkApiClassifier.SORT_METHODS.contains(method)
        && !SparkApiClassifier.CACHE_PRESERVING_METHODS.contains(method)
        && !isAggregation) {
      return PlanDependencies.NONE;
    }
    boolean isDataset =
        SparkApiClassifier.DATASET_ONLY_METHODS.contains(method)
            || (method.equals("agg")
                && call.receiver() instanceof Call grouped
                && grouped.name().equals("groupBy"));
    PlanDependencies result =
        input.mergeWith(new PlanDependencies(Map.of(), isDataset, null), false);
    return SparkApiClassifier.BINARY_TRANSFORMATIONS.contains(method) && !call.arguments().isEmpty()
        ? result.mergeWith(computePlanDependencies(call.arguments().get(0)), true)
        : result;
  }
}
