package shop;

import static org.junit.jupiter.api.Assertions.*;

import dev.stoker.junit.*;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.*;

@SparkTest
class BudgetsTest {
  @BeforeEach
  void outsideTheBudget(SparkSession spark) {
    spark.range(9).cache().count();
  }

  @AfterEach
  void release(SparkSession spark) {
    spark.range(9).unpersist();
  }

  @Test
  @SparkBudget(leakedCaches = 0, cachedBytes = 0, planSize = 1, jobs = 1, shuffles = 0)
  void atEveryLimit(SparkSession spark) {
    assertEquals(4, spark.range(4).collectAsList().size());
  }

  @Test
  @SparkBudget(leakedCaches = 0, cachedBytes = 0, planSize = 1, jobs = 1, shuffles = 0)
  @AllowFinding(kind = "cache-leak", reason = "It is here to be counted.")
  void overEveryLimit(SparkSession spark) {
    var released = spark.range(1000).cache();
    released.collectAsList();
    released.unpersist();
    spark.range(6).cache();
    spark.range(7).repartition(3).collectAsList();
  }

  @Test
  void theFirstClassLeftNothingButTheContext(SparkSession spark) {
    assertFalse(spark.catalog().tableExists("shared"));
    assertTrue(spark.conf().getOption("class.key").isEmpty());
    assertSame(AlreadyRunningTest.first, spark);
  }
}
