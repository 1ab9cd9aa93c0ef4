package dev.stoker.compare;

import dev.stoker.compare.diff.Difference;
import dev.stoker.compare.options.TerminalFormatter;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The shared session, in a time zone with daylight saving time, and helpers for comparing. */
final class CompareFixtures {
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.ui.enabled", "false")
          .config("spark.sql.session.timeZone", "Europe/Berlin")
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .getOrCreate();

  private CompareFixtures() {}

  static CompareOptions createOptions() {
    CompareOptions options = new CompareOptions();
    options.terminal = new TerminalFormatter(100, false);
    return options;
  }

  /** Compares in Spark tasks, however small the DataFrames are. */
  static CompareOptions forceDistributed(CompareOptions options) {
    options.maxDriverBytes = 0;
    return options;
  }

  /** Parses a table whose lines are separated by semicolons. */
  static Dataset<Row> parseTable(String text) {
    return TestDataFrameFactory.parseTable(SPARK, text.replace(';', '\n'));
  }

  /** Returns the diff, or "equal". */
  static String getDiffMessage(Dataset<?> actual, Dataset<?> expected, CompareOptions options) {
    return getMessage(SparkComparisons.compareDatasets(actual, expected, options));
  }

  static String getMessage(Optional<Difference> difference) {
    return difference.map(Difference::message).orElse("equal");
  }
}
