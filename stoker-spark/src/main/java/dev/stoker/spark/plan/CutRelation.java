package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CacheManagerInspector;
import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.ExpressionAccessor;
import dev.stoker.spark.compat.LogicalLeafNodeBase;
import dev.stoker.spark.compat.QueryPlanAccessor;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.runtime.BoxedUnit;

/**
 * A cut: a logical leaf that is equivalent to the subtree it hides, whether or not that subtree is
 * still cached.
 */
@SuppressWarnings("serial")
final class CutRelation extends LogicalLeafNodeBase {
  /**
   * A {@code USING} join adds metadata columns in each iteration, and inherits those of its inputs.
   */
  private static final int MAX_METADATA_COLUMNS = 64;

  private final LoopIteration iteration;
  private final LogicalPlan hiddenPlan;
  private final List<Attribute> metadataColumns;
  private final @Nullable CutRowSource rowSource;

  private CutRelation(
      List<Attribute> output,
      LoopIteration iteration,
      LogicalPlan hiddenPlan,
      List<Attribute> metadataColumns,
      @Nullable CutRowSource rowSource) {
    super(output);
    this.iteration = iteration;
    this.hiddenPlan = hiddenPlan;
    this.metadataColumns = metadataColumns;
    this.rowSource = rowSource;
  }

  static CutRelation createAnalyzedCut(LogicalPlan subtree, LoopIteration iteration) {
    List<Attribute> metadataColumns =
        QueryPlanAccessor.getMetadataOutput(subtree).stream()
            .distinct()
            .limit(MAX_METADATA_COLUMNS)
            .toList();
    CutRelation cut =
        new CutRelation(
            CatalystTreeUtils.getOutput(subtree), iteration, subtree, metadataColumns, null);
    // Spark detects an ambiguous self-join by Dataset ids, which are stored as tags.
    cut.copyTagsFrom(subtree);
    return cut;
  }

  /** Creates a cut that replaces {@code relation} in an optimized plan. */
  static CutRelation createScanCut(InMemoryRelation relation, CutRowSource rowSource) {
    return new CutRelation(
        CatalystTreeUtils.getOutput(relation),
        rowSource.getIteration(),
        rowSource.getIteration().getPlan(),
        List.of(),
        rowSource);
  }

  LoopIteration getIteration() {
    return iteration;
  }

  LogicalPlan getHiddenPlan() {
    return hiddenPlan;
  }

  /** Null until the optimizer has run. */
  @Nullable CutRowSource getRowSource() {
    return rowSource;
  }

  CutRelation withRowSource(CutRowSource source) {
    return new CutRelation(getColumns(), iteration, hiddenPlan, metadataColumns, source);
  }

  /**
   * Returns the hidden subtree with this cut's output, whose expression ids a self-join may have
   * replaced.
   */
  LogicalPlan restoreHiddenPlan() {
    List<Attribute> hiddenOutput = CatalystTreeUtils.getOutput(hiddenPlan);
    List<Attribute> cutOutput = getColumns();
    if (hiddenOutput.equals(cutOutput)) {
      return hiddenPlan;
    }
    List<Alias> aliases = new ArrayList<>();
    for (int i = 0; i < cutOutput.size(); i++) {
      aliases.add(ExpressionAccessor.createAlias(hiddenOutput.get(i), cutOutput.get(i)));
    }
    return QueryPlanAccessor.createProject(aliases, hiddenPlan);
  }

  @Override
  protected CutRelation withOutput(List<Attribute> columns) {
    return new CutRelation(columns, iteration, hiddenPlan, metadataColumns, rowSource);
  }

  @Override
  public Seq<Attribute> metadataOutput() {
    return ScalaInterop.toSeq(metadataColumns);
  }

  @Override
  public Statistics computeStats() {
    return rowSource == null ? iteration.getSizeEstimate() : rowSource.getStatistics(getColumns());
  }

  /** Lets only the cache manager search the hidden iterations, so that it can invalidate them. */
  @Override
  public boolean exists(Function1<LogicalPlan, Object> predicate) {
    if ((Boolean) predicate.apply(this)) {
      return true;
    }
    if (!CacheManagerInspector.isCacheManagerPredicate(predicate)) {
      return false;
    }
    // Replanning would drop the previous iteration's rows and recompute the same result from the
    // first iteration.
    if (iteration.getSourceTables().isStable()
        && CacheManagerInspector.isReplanningAfterUnpersist()) {
      return false;
    }
    return existsInHiddenPlans(predicate);
  }

  /**
   * Also visits the source tables, so that Spark rejects overwriting a table that the query reads.
   */
  @Override
  public void foreach(Function1<LogicalPlan, BoxedUnit> visitor) {
    visitor.apply(this);
    // With its cache gone, stock's optimized plan has the sources too, and inputFiles() lists them.
    if (rowSource == null || !rowSource.hasUserCache()) {
      iteration.getSourceTables().tables().forEach(visitor::apply);
    }
  }

  @Override
  public String nodeName() {
    return "StokerCut";
  }

  @Override
  public Iterator<Object> stringArgs() {
    return ScalaInterop.<Object>toSeq(List.of(output(), getExplainLabel())).iterator();
  }

  String getExplainLabel() {
    return "hides " + iteration.getPlanSize().getIterationCount() + " cached iterations";
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof CutRelation cut
        && iteration == cut.iteration
        && rowSource == cut.rowSource
        && getColumns().equals(cut.getColumns());
  }

  @Override
  public int hashCode() {
    return Objects.hash(iteration, getColumns());
  }

  /** Searches in pre-order, as Spark does, since it refreshes the first source that matches. */
  private boolean existsInHiddenPlans(Function1<LogicalPlan, Object> predicate) {
    Set<LoopIteration> visited = new HashSet<>();
    Deque<LogicalPlan> pending = new ArrayDeque<>(List.of(hiddenPlan));
    while (!pending.isEmpty()) {
      LogicalPlan node = pending.pop();
      if ((Boolean) predicate.apply(node)) {
        return true;
      }
      if (node instanceof CutRelation cut && visited.add(cut.iteration)) {
        pending.push(cut.hiddenPlan);
      }
      List<LogicalPlan> children = CatalystTreeUtils.getChildren(node);
      for (int i = children.size() - 1; i >= 0; i--) {
        pending.push(children.get(i));
      }
    }
    return false;
  }
}
