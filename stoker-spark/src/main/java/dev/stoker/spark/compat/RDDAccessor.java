package dev.stoker.spark.compat;

import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.StorageLevel;
import org.objenesis.ObjenesisHelper;
import scala.Option;

/** The private state of an {@link RDD}. */
public final class RDDAccessor {
  private static final String CLASS_NAME = "org.apache.spark.rdd.RDD";
  private static final ReflectiveSparkMember PARTITIONS =
      ReflectiveSparkMember.field("partitions_", CLASS_NAME);

  private static final ReflectiveSparkMember DEPENDENCIES =
      ReflectiveSparkMember.method("dependencies", 0, CLASS_NAME);
  private static final ReflectiveSparkMember STORAGE_LEVEL =
      ReflectiveSparkMember.field("storageLevel", CLASS_NAME);
  private static final ReflectiveSparkMember CHECKPOINT_DATA =
      ReflectiveSparkMember.field("checkpointData", CLASS_NAME);

  private RDDAccessor() {}

  public static List<Dependency<?>> getDependencies(RDD<?> rdd) {
    return ScalaInterop.toJavaList(DEPENDENCIES.invoke(rdd));
  }

  /** Returns the parents that a task of {@code rdd} computes itself. */
  public static List<RDD<?>> getNarrowParents(RDD<?> rdd) {
    return getDependencies(rdd).stream()
        .filter(NarrowDependency.class::isInstance)
        .<RDD<?>>map(Dependency::rdd)
        .toList();
  }

  /**
   * Creates an RDD that supports only {@code iterator()}. It skips the constructor, which would
   * need a context and take an RDD id.
   */
  public static <T extends RDD<?>> T instantiateWithoutConstructor(Class<T> type) {
    T rdd = ObjenesisHelper.newInstance(type);
    STORAGE_LEVEL.set(rdd, StorageLevel.NONE());
    CHECKPOINT_DATA.set(rdd, Option.empty());
    return rdd;
  }

  /**
   * Returns 0 if the partitions are not computed yet: computing them could list files or run a job.
   */
  public static int getComputedPartitionCount(RDD<?> rdd) {
    Partition[] partitions = PARTITIONS.get(rdd);
    return partitions == null ? 0 : partitions.length;
  }
}
