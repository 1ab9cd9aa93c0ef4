package shop;

import static org.junit.jupiter.api.Assertions.*;

import dev.stoker.junit.*;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.parallel.Isolated;

@SparkTest
@Isolated
@SparkSettings("own.key=class")
@TestMethodOrder(MethodOrderer.MethodName.class)
class StaticSettingsTest {
  @Test
  @SparkSettings("spark.sql.globalTempDatabase=everywhere")
  void a_getsANewContext(SparkSession spark) throws Exception {
    spark.range(1).createGlobalTempView("view");
    assertTrue(spark.catalog().tableExists("everywhere.view"));
    assertEquals("class", spark.conf().get("own.key"));
  }

  @Test
  void b_getsThePlainOneBack(SparkSession spark) {
    assertEquals("global_temp", spark.conf().get("spark.sql.globalTempDatabase"));
    assertEquals("class", spark.conf().get("own.key"));
  }
}
