package shop;

import dev.stoker.junit.*;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.*;

class MisuseTest {
  @Test
  @SparkBudget(jobs = 1)
  void noSparkTest() {}

  @Nested
  @SparkTest
  class Values {
    Values(SparkSession inUse) {}

    @Test
    @SparkSettings("spark.sql.ansi.enabled")
    void noValue() {}

    @Test
    @SparkSettings("spark.driver.memory=2g")
    void tooLate() {}

    @Test
    @SparkSettings("spark.default.parallelism=3")
    void sessionInUse() {}

    @Test
    @SparkBudget
    void noLimit() {}

    @Test
    @SparkBudget(jobs = -1)
    void negativeLimit() {}

    @Test
    @AllowFinding(kind = "cache-leak", reason = " ")
    void noReason() {}

    @Test
    @AllowFinding(kind = "cache-leek", reason = "A typo.")
    void unknownKind() {}
  }

  @Nested
  @SparkTest
  class AnnotationTargets {
    @BeforeEach
    @SparkSettings("own.key=1")
    void setUp() {}

    @Test
    void neverRuns() {}
  }
}
