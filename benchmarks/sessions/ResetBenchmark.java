import dev.stoker.spark.session.SparkScope;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;

/** Times the reset between two tests against the usual means of isolation, a new context. */
public class ResetBenchmark {
  public static void main(String[] args) {
    int iterations = args.length == 0 ? 40 : Integer.parseInt(args[0]);
    Consumer<SparkSession> createState =
        spark -> {
          spark.range(100).cache().collectAsList();
          spark.range(3).createOrReplaceTempView("a_view");
          spark.udf().register("a_function", (UDF0<Integer>) () -> 1, DataTypes.IntegerType);
          spark.conf().set("own.key", "1");
        };
    Consumer<SparkSession> createTable = spark -> spark.sql("CREATE TABLE t (n INT) USING csv");
    double[] millis = {
      measureMedianMillis(iterations, false, spark -> {}, false),
      measureMedianMillis(iterations, false, createState, false),
      measureMedianMillis(iterations, false, createState.andThen(createTable), false),
      measureMedianMillis(iterations, true, createState, false),
      measureMedianMillis(Math.max(1, iterations / 8), false, createState, true)
    };
    String[] cases = {
      "nothing left",
      "cache, view, function, setting",
      "those and a table",
      "those four, in parallel mode",
      "those four, by a new context"
    };
    for (int i = 0; i < cases.length; i++) {
      System.out.printf(
          "%-32s %8.2f ms %8.1fx faster%n", cases[i], millis[i], millis[4] / millis[i]);
    }
  }

  /** Measures from the end of one test until the next has its session. */
  private static double measureMedianMillis(
      int iterations, boolean parallel, Consumer<SparkSession> body, boolean restart) {
    double[] millis = new double[iterations];
    SparkScope suite = SparkScope.enter("suite", false, null, false);
    SparkScope test = SparkScope.enter("first", true, suite, parallel);
    for (int i = 0; i < iterations; i++) {
      SparkSession spark = test.getSession();
      body.accept(spark);
      long start = System.nanoTime();
      if (restart) {
        spark.stop();
      }
      test.close();
      test = SparkScope.enter("test " + i, true, suite, parallel);
      test.getSession();
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    test.close();
    suite.close();
    Arrays.sort(millis);
    return millis[iterations / 2];
  }
}
