package dev.stoker.spark.compat;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.LeafExecNode;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.json4s.JsonAST;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** The members that scalac would generate for a physical leaf that no rule rewrites. */
@SuppressWarnings("serial")
public abstract class PhysicalLeafNodeBase extends SparkPlan implements LeafExecNode {
  private final Seq<Attribute> output;

  protected PhysicalLeafNodeBase(List<Attribute> output) {
    this.output = ScalaInterop.toSeq(output);
  }

  protected abstract PhysicalLeafNodeBase copy();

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
  public final Seq<SparkPlan> children() {
    return ScalaInterop.toSeq(List.of());
  }

  @Override
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> none) {
    return this;
  }

  /** The signature of the method above in Scala 2.13. */
  public final TreeNode<?> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> none) {
    return this;
  }

  @Override
  public final SparkPlan makeCopy(Object[] none) {
    return clone();
  }

  @Override
  public final SparkPlan clone() {
    SparkPlan copy = copy();
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public final int productArity() {
    return 0;
  }

  @Override
  public final Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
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
   * Serializes as a stock leaf. A task reads only a leaf's output, and an executor may lack this
   * class.
   */
  protected final Object writeReplace() {
    // Later versions add a stream and a flag to the constructor.
    return CaseClassFactory.createDroppingExtraArguments(
        LocalTableScanExec.class, output, ScalaInterop.toSeq(List.of()), Option.empty(), false);
  }
}
