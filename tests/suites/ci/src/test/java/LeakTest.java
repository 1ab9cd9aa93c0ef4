import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class LeakTest {
  @Test
  void leaks() {
    SparkSession.builder().master("local[1]").getOrCreate().range(9).cache().count();
  }
}
