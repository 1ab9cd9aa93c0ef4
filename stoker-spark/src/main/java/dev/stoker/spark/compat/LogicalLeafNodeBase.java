package dev.stoker.spark.compat;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.json4s.JsonAST;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** The members that scalac would generate for a logical leaf whose only argument is its output. */
@SuppressWarnings("serial")
public abstract class LogicalLeafNodeBase extends LogicalPlan
    implements LeafNode, MultiInstanceRelation, Serializable {
  private final Seq<Attribute> output;

  protected LogicalLeafNodeBase(List<Attribute> output) {
    this.output = ScalaInterop.toSeq(output);
  }

  protected abstract LogicalLeafNodeBase withOutput(List<Attribute> columns);

  public final List<Attribute> getColumns() {
    return ScalaInterop.toJavaList(output);
  }

  @Override
  public final Seq<Attribute> output() {
    return output;
  }

  @Override
  public final AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public final Seq<LogicalPlan> children() {
    return ScalaInterop.toSeq(List.of());
  }

  @Override
  public final LogicalPlan withNewChildrenInternal(
      scala.collection.IndexedSeq<LogicalPlan> newChildren) {
    return this;
  }

  /** The signature of the method above in Scala 2.13. */
  public final TreeNode<?> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> newChildren) {
    return this;
  }

  @Override
  public final LogicalPlan newInstance() {
    return copyWithOutput(
        getColumns().stream().map(column -> (Attribute) column.newInstance()).toList());
  }

  @Override
  public final LogicalPlan makeCopy(Object[] arguments) {
    return copyWithOutput(ScalaInterop.toJavaList(arguments[0]));
  }

  @Override
  public final LogicalPlan clone() {
    return copyWithOutput(getColumns());
  }

  @Override
  public final int productArity() {
    return 1;
  }

  @Override
  public final Object productElement(int index) {
    return output;
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final scala.collection.immutable.List<Tuple2<String, JsonAST.JValue>> jsonFields() {
    return ScalaInterop.toSeq(List.of());
  }

  /**
   * Serializes as a stock leaf. Tasks never read their logical plans, and an executor may lack this
   * class.
   */
  protected final Object writeReplace() {
    return new OneRowRelation();
  }

  private LogicalPlan copyWithOutput(List<Attribute> columns) {
    LogicalPlan copy = withOutput(columns);
    copy.copyTagsFrom(this);
    return copy;
  }
}
