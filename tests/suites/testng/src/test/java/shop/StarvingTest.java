package shop;

import static org.apache.spark.sql.functions.broadcast;
import static org.testng.Assert.assertEquals;

import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.testng.SkipException;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class StarvingTest {
  private Dataset<Long> shops;

  @BeforeClass
  public void cacheShops() {
    shops = Spark.SESSION.range(5).cache();
  }

  @AfterClass
  public void releaseShops() {
    shops.unpersist();
  }

  @DataProvider
  public Object[] days() {
    return IntStream.range(0, 8).boxed().toArray();
  }

  @Test(dataProvider = "days")
  public void dailyEvents(int day) {
    String payload = "concat(repeat('e', 640), id, " + day + ")";
    assertEquals(Spark.SESSION.range(100_000).selectExpr("id", payload).persist().count(), 100_000);
  }

  @Test(dependsOnMethods = "dailyEvents", timeOut = 600_000)
  public void priceLookup() {
    Dataset<Row> prices =
        Spark.SESSION.range(850_000).selectExpr("id", "sha2(string(id), 512) AS label");
    Dataset<Row> joined = Spark.SESSION.range(3_000_000).join(broadcast(prices), "id");
    assertEquals(joined.selectExpr("sum(length(label))").first().getLong(0), 850_000 * 128);
  }

  @Test
  public void skips() {
    throw new SkipException("Not applicable.");
  }
}
