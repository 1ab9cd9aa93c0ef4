package dev.stoker.spark.compat;

import org.apache.spark.sql.execution.joins.LongHashedRelation;
import org.apache.spark.sql.execution.joins.LongToUnsafeRowMap;
import org.apache.spark.sql.execution.joins.UnsafeHashedRelation;
import org.apache.spark.unsafe.map.BytesToBytesMap;
import org.apache.spark.unsafe.memory.MemoryBlock;
import org.jspecify.annotations.Nullable;

/** The memory pages of the hash table that a broadcast join probes. */
public final class HashedRelationAccessor {
  /** The page that rows were last appended to, and how many of its bytes they use. */
  public record LastPage(MemoryBlock page, long usedBytes) {}

  private static final String JOINS = "org.apache.spark.sql.execution.joins.";
  private static final String BYTES_MAP = "org.apache.spark.unsafe.map.BytesToBytesMap";
  private static final ReflectiveSparkMember BINARY_MAP =
      ReflectiveSparkMember.field("binaryMap", JOINS + "UnsafeHashedRelation");
  private static final ReflectiveSparkMember CURRENT_PAGE =
      ReflectiveSparkMember.field("currentPage", BYTES_MAP);
  private static final ReflectiveSparkMember PAGE_CURSOR =
      ReflectiveSparkMember.field("pageCursor", BYTES_MAP);
  private static final ReflectiveSparkMember LOCATION =
      ReflectiveSparkMember.field("loc", BYTES_MAP);
  private static final ReflectiveSparkMember LOCATION_BASE =
      ReflectiveSparkMember.field("baseObject", BYTES_MAP + "$Location");
  private static final ReflectiveSparkMember LONG_MAP =
      ReflectiveSparkMember.field("map", JOINS + "LongHashedRelation");
  private static final ReflectiveSparkMember LONG_MAP_PAGE =
      ReflectiveSparkMember.field("page", JOINS + "LongToUnsafeRowMap");
  private static final ReflectiveSparkMember LONG_MAP_CURSOR =
      ReflectiveSparkMember.field("cursor", JOINS + "LongToUnsafeRowMap");

  private HashedRelationAccessor() {}

  /** Returns null if {@code relation}, or the map of one, has no such page. */
  public static @Nullable LastPage findLastPage(@Nullable Object relation) {
    if (relation instanceof UnsafeHashedRelation) {
      BytesToBytesMap map = BINARY_MAP.get(relation);
      return CURRENT_PAGE.get(map) instanceof MemoryBlock page
          ? new LastPage(page, PAGE_CURSOR.<Long>get(map))
          : null;
    }
    Object map = relation instanceof LongHashedRelation ? LONG_MAP.get(relation) : relation;
    // Before Spark 4.2 this page is a plain array of 1 MB.
    return map instanceof LongToUnsafeRowMap && LONG_MAP_PAGE.get(map) instanceof MemoryBlock page
        ? new LastPage(page, LONG_MAP_CURSOR.<Long>get(map) - page.getBaseOffset())
        : null;
  }

  /**
   * Clears the reference to a page's array that the last lookup left. Each lookup sets it again.
   */
  public static void clearLastLookup(Object relation) {
    if (relation instanceof UnsafeHashedRelation) {
      LOCATION_BASE.set(LOCATION.get(BINARY_MAP.get(relation)), null);
    }
  }
}
