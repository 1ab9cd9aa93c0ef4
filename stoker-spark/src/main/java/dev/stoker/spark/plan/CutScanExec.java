package dev.stoker.spark.plan;

import dev.stoker.spark.compat.CatalystTreeUtils;
import dev.stoker.spark.compat.InMemoryRelationAccessor;
import dev.stoker.spark.compat.PhysicalLeafNodeBase;
import dev.stoker.spark.compat.ScalaInterop;
import java.util.List;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanLike;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Scans a cut as Spark scans a cache, without exposing the cached plan. */
@SuppressWarnings("serial")
class CutScanExec extends PhysicalLeafNodeBase {

  private static final boolean SUPPORTS_ADAPTIVE_SCAN =
      InMemoryRelationAccessor.hasInMemoryTableScanLike();

  private final CutRelation cut;
  private final List<Expression> filters;

  private CutScanExec(CutRelation cut, List<Attribute> columns, List<Expression> filters) {
    super(columns);
    this.cut = cut;
    this.filters = filters;
  }

  /**
   * @param filters used only to skip batches; the parent plan still applies them to the rows
   */
  static CutScanExec create(CutRelation cut, List<Attribute> columns, List<Expression> filters) {
    return SUPPORTS_ADAPTIVE_SCAN
        ? AdaptiveCutScanExec.createAdaptive(cut, columns, filters)
        : new CutScanExec(cut, columns, filters);
  }

  final CutRowSource getRowSource() {
    return Objects.requireNonNull(cut.getRowSource());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    CutRowSource.CachedRows rows = getRowSource().getRows();
    RDD<CachedBatch> batches = rows.batches();
    if (!filters.isEmpty() && conf().inMemoryPartitionPruning()) {
      Function2<Object, Iterator<CachedBatch>, Iterator<CachedBatch>> batchFilter =
          InMemoryRelationAccessor.buildBatchFilter(rows.serializer(), filters, cut.getColumns());
      batches =
          batches.mapPartitionsWithIndex(batchFilter, false, ClassTag.apply(CachedBatch.class));
    }
    if (getRowSource().isReadInOneTask()) {
      batches = batches.toJavaRDD().coalesce(1).rdd();
    }
    return InMemoryRelationAccessor.decodeBatches(
        rows.serializer(), batches, cut.getColumns(), getColumns(), conf());
  }

  @Override
  public Partitioning outputPartitioning() {
    return getRowSource().getPartitioning().remapPartitioning(cut.getColumns());
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return ScalaInterop.toSeq(getRowSource().getPartitioning().remapOrdering(cut.getColumns()));
  }

  @Override
  public SparkPlan doCanonicalize() {
    CutRelation canonical = (CutRelation) cut.canonicalized();
    List<Attribute> from = cut.getColumns();
    List<Attribute> to = canonical.getColumns();
    return create(
        canonical,
        getColumns().stream()
            .map(column -> (Attribute) CatalystTreeUtils.replaceAttributes(column, from, to))
            .toList(),
        filters.stream()
            .map(filter -> CatalystTreeUtils.replaceAttributes(filter, from, to).canonicalized())
            .toList());
  }

  @Override
  protected CutScanExec copy() {
    return create(cut, getColumns(), filters);
  }

  @Override
  public String nodeName() {
    return "StokerCutScan";
  }

  @Override
  public Iterator<Object> stringArgs() {
    return ScalaInterop.<Object>toSeq(
            List.of(output(), ScalaInterop.toSeq(filters), cut.getExplainLabel()))
        .iterator();
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof CutScanExec scan
        && cut.equals(scan.cut)
        && getColumns().equals(scan.getColumns())
        && filters.equals(scan.filters);
  }

  @Override
  public final int hashCode() {
    return Objects.hash(cut, getColumns(), filters);
  }

  /**
   * AQE materializes this scan first, and then plans the rest of the query with its measured size.
   */
  private static final class AdaptiveCutScanExec extends CutScanExec
      implements InMemoryTableScanLike {
    private AdaptiveCutScanExec(
        CutRelation cut, List<Attribute> columns, List<Expression> filters) {
      super(cut, columns, filters);
    }

    /**
     * Calling the constructor from {@link CutScanExec#create} would make the verifier load this
     * class.
     */
    static CutScanExec createAdaptive(
        CutRelation cut, List<Attribute> columns, List<Expression> filters) {
      return new AdaptiveCutScanExec(cut, columns, filters);
    }

    @Override
    public boolean isMaterialized() {
      return getRowSource().isMaterialized();
    }

    @Override
    public RDD<CachedBatch> baseCacheRDD() {
      return getRowSource().getBatchesToLoad();
    }

    @Override
    public Statistics runtimeStatistics() {
      return getRowSource().getStatistics();
    }
  }
}
