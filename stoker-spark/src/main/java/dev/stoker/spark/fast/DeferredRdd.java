package dev.stoker.spark.fast;

import dev.stoker.spark.compat.RDDAccessor;
import java.util.function.Supplier;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;

/** In one task, stands for an RDD that is deserialized only if the task computes it. */
@SuppressWarnings({"serial", "NullAway.Init", "UnusedMethod"})
final class DeferredRdd extends RDD<Object> {
  private transient Supplier<RDD<Object>> loader;

  /** Never called; see {@link RDDAccessor#instantiateWithoutConstructor}. */
  private DeferredRdd(RDD<Object> parent) {
    super(parent, parent.elementClassTag());
  }

  static DeferredRdd create(Supplier<RDD<Object>> loader) {
    DeferredRdd rdd = RDDAccessor.instantiateWithoutConstructor(DeferredRdd.class);
    rdd.loader = loader;
    return rdd;
  }

  @Override
  public Iterator<Object> compute(Partition partition, TaskContext context) {
    return loader.get().iterator(partition, context);
  }

  @Override
  public Partition[] getPartitions() {
    throw new UnsupportedOperationException("A task's RDD has no partition list.");
  }
}
