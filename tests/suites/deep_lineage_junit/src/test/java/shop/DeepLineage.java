package shop;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.junit.jupiter.api.Test;

class DeepLineage {
  private static JavaRDD<Integer> createRdd() {
    return new JavaSparkContext(Spark.SESSION.sparkContext()).parallelize(List.of(0, 1), 2);
  }

  private static int recurseForever(int value) {
    return recurseForever(value) + 1;
  }

  @Test
  void longChain() {
    JavaRDD<Integer> rdd = createRdd();
    for (int i = 0; i < 3000; i++) {
      rdd = rdd.map(value -> value + 1);
    }
    assertEquals(List.of(3000, 3001), rdd.collect());
  }

  @Test
  void deepExpression() {
    Column term = col("id").equalTo(0);
    Column condition = term;
    for (int i = 1; i < 10_000; i++) {
      condition = condition.or(term);
    }
    Spark.SESSION.range(3).filter(condition).count();
  }

  @Test
  void infiniteRecursionInATask() {
    createRdd().map(DeepLineage::recurseForever).collect();
  }
}
