package shop;

import static org.junit.jupiter.api.Assertions.*;

import dev.stoker.junit.*;
import java.io.File;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first class, which is running by the time the agent is attached. */
@SparkTest
@SparkSettings("class.key=class")
@TestMethodOrder(MethodOrderer.MethodName.class)
class AlreadyRunningTest {
  static SparkSession first;
  static File tableFile;
  static File checkpoint;

  @BeforeAll
  static void shared(SparkSession spark) throws Exception {
    first = spark;
    spark.range(3).cache().createTempView("shared");
  }

  @Test
  @SparkSettings("class.key=test")
  void a_makesEveryKindOfState(SparkSession spark, JavaSparkContext context) throws Exception {
    tableFile = State.create(spark, 4);
    var numbers = context.parallelize(List.of(1));
    numbers.checkpoint();
    numbers.count();
    checkpoint = new File(numbers.getCheckpointFile().get().replaceFirst("^file:", ""));
    Thread helper = new Thread(() -> spark.range(77).createOrReplaceTempView("from_a_thread"));
    helper.start();
    helper.join();
    assertEquals(List.of(), State.listKinds(spark, false));
    assertTrue(tableFile.exists() && checkpoint.exists());
    assertEquals("test", spark.conf().get("class.key"));
  }

  @Test
  void b_findsOnlyWhatItsClassMade() {
    SparkSession spark = SparkSession.builder().getOrCreate();
    assertEquals(List.of(), State.listKinds(spark, true));
    assertFalse(spark.catalog().tableExists("from_a_thread"));
    assertFalse(tableFile.exists() || checkpoint.exists());
    assertTrue(spark.catalog().isCached("shared"));
    assertEquals("class", spark.conf().get("class.key"));
    assertEquals("in-memory", spark.conf().get("spark.sql.catalogImplementation"));
  }

  @Nested
  @SparkSettings("nested.key=nested")
  class Inner {
    private final SparkSession spark;

    Inner(SparkSession spark) throws Exception {
      this.spark = spark;
      spark.range(1).createTempView("from_the_constructor");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void parameterized(int rows) throws Exception {
      spark.range(rows).createTempView("once");
      assertTrue(spark.catalog().tableExists("shared"));
      assertEquals(
          "class nested", spark.conf().get("class.key") + " " + spark.conf().get("nested.key"));
    }
  }
}
