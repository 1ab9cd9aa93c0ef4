package shop;

import static org.junit.Assert.assertEquals;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.After;
import org.junit.AfterClass;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Test;

public class JUnit4LeakTest {
  private static SparkSession spark;
  private static Dataset<Long> classCache;
  private Dataset<Long> testCache;

  @BeforeClass
  public static void startSession() {
    spark = SparkSession.builder().master("local[2]").getOrCreate();
    classCache = spark.range(1).cache();
  }

  @AfterClass
  public static void stopSession() {
    classCache.unpersist();
    spark.stop();
  }

  @Before
  public void createCache() {
    testCache = spark.range(2).cache();
  }

  @After
  public void releaseCache() {
    testCache.unpersist();
  }

  @Test(timeout = 600_000)
  public void leaksOnAnotherThread() {
    assertEquals(3, spark.range(3).cache().count());
  }

  @Test
  public void leaksNothing() {
    assertEquals(3, classCache.count() + testCache.count());
  }
}
