package dev.stoker.spark.compat;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** The private state of a {@link CacheManager} and of its entries. */
public final class CacheManagerAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.execution.CacheManager";
  private static final ReflectiveSparkMember CACHED_DATA =
      ReflectiveSparkMember.field("cachedData", CLASS_NAME);
  private static final ReflectiveSparkMember UNCACHE_QUERY =
      ReflectiveSparkMember.method(
          "uncacheQuery", types -> types.length == 4 && types[1] == LogicalPlan.class, CLASS_NAME);
  private static final ReflectiveSparkMember CACHED_COLUMN_BUFFERS =
      ReflectiveSparkMember.field(
          "_cachedColumnBuffers", "org.apache.spark.sql.execution.columnar.CachedRDDBuilder");

  private CacheManagerAccessor() {}

  /** The sequence is immutable, and Spark replaces it on every change. */
  public static Seq<CachedData> getCachedData(CacheManager manager) {
    return CACHED_DATA.get(manager);
  }

  /** Neither blocks nor cascades to dependent caches. */
  public static void uncacheQuery(CacheManager manager, SparkSession session, LogicalPlan plan) {
    UNCACHE_QUERY.invoke(manager, session, plan, false, false);
  }

  /** Returns the RDD that holds the entry's data, or null before the cache is first used. */
  public static @Nullable RDD<?> findCachedRdd(CachedData entry) {
    return CACHED_COLUMN_BUFFERS.get(entry.cachedRepresentation().cacheBuilder());
  }
}
