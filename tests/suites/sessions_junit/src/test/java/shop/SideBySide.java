package shop;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.*;

import dev.stoker.junit.*;
import java.io.File;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.*;

/** For parallel mode: three tests that pass only if they run at the same time. */
@SparkTest
class SideBySide {
  static final CountDownLatch STATE_CREATED = new CountDownLatch(2);
  static final CountDownLatch STATE_CHECKED = new CountDownLatch(1);
  static volatile File fileOfTheFirstToEnd;

  private final SparkSession spark;

  SideBySide(SparkSession spark) {
    this.spark = spark;
  }

  @BeforeAll
  static void shared(SparkSession spark) throws Exception {
    spark.range(3).cache().createTempView("shared");
    spark.range(2).write().format("json").saveAsTable("shared_table");
  }

  @AfterAll
  static void release(SparkSession spark) {
    assertEquals(List.of(), State.listKinds(spark, true));
    spark.catalog().uncacheTable("shared");
  }

  @Test
  @SparkSettings("test.key=1")
  @AllowFinding(kind = "cache-leak", reason = "Only the other test's leak is expected.")
  void endsFirst() throws Exception {
    fileOfTheFirstToEnd = State.create(spark, 1);
    STATE_CREATED.countDown();
    assertTrue(STATE_CHECKED.await(3, MINUTES));
  }

  @Test
  void keepsItsOwn() throws Exception {
    State.create(spark, 2);
    STATE_CREATED.countDown();
    assertTrue(STATE_CHECKED.await(3, MINUTES));
    for (int i = 0; i < 6000 && fileOfTheFirstToEnd.exists(); i++) {
      Thread.sleep(10);
    }
    assertFalse(fileOfTheFirstToEnd.exists());
    assertEquals(List.of(), State.listKinds(spark, false));
    assertEquals(2, spark.table("shop.orders").collectAsList().size());
  }

  @Test
  @SparkBudget(shuffles = 0, jobs = 0)
  void isIsolatedAndHasItsOwnBudget(SparkSession same) throws Exception {
    try {
      assertTrue(STATE_CREATED.await(3, MINUTES));
      assertSame(spark, same);
      assertEquals(List.of(), State.listKinds(spark, true));
      assertTrue(spark.conf().getOption("test.key").isEmpty());
      assertTrue(spark.catalog().isCached("shared"));
      assertEquals(2, spark.table("shared_table").repartition(3).collectAsList().size());
    } finally {
      STATE_CHECKED.countDown();
    }
  }

  @Test
  @SparkSettings("spark.default.parallelism=3")
  void notIsolated() {}
}
