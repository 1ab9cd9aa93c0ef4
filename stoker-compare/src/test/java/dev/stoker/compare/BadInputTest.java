package dev.stoker.compare;

import static dev.stoker.compare.CompareFixtures.SPARK;
import static dev.stoker.compare.CompareFixtures.createOptions;
import static dev.stoker.compare.CompareFixtures.getDiffMessage;
import static dev.stoker.compare.CompareFixtures.parseTable;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("spark")
class BadInputTest {
  private static void assertRejected(ThrowingCallable call, String messagePrefix) {
    assertThatThrownBy(call)
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(messagePrefix)
        .hasMessageNotContaining("\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          ;                                  # The table is empty
          a | b: integr                      # Table header, column 2 (b): "integr" is not
          a | | c                            # Table header, column 2: expected "name" or
          a | b; 1 | 2; 3                    # Row 2, column b: the cell is missing
          a | b; 1 | 2 | 3                   # Row 1, column 3: too many cells; expected 2, got 3
          a | b; 1 | "open                   # Row 1, column b: unterminated double quote in "open
          a; "x" y                           # Row 1, column a: "x" y is not a single quoted string
          a | b: int; x |                    # Row 1, column b: "" is not a value of type int; write
          a: int; 1.5                        # Row 1, column a: "1.5" is not a value of type int.
          a: int; 1,000                      # Row 1, column a: "1,000" is not
          a: tinyint; 128                    # Row 1, column a: "128" is not
          a: float; 1e39                     # Row 1, column a: "1e39" is not
          a: double; 1d                      # Row 1, column a: "1d" is not
          a: decimal(3,1); 1.25              # Row 1, column a: "1.25" is not
          a: decimal(3,1); 100               # Row 1, column a: "100" is not
          a: date; 2024-02-30                # Row 1, column a: "2024-02-30" is not
          a: date; 01/02/2024                # Row 1, column a: "01/02/2024" is not
          a: timestamp; 2024-10-27 02:30     # Row 1, column a: "2024-10-27 02:30" occurs twice in
          a: timestamp; 2024-03-31 02:30     # Row 1, column a: "2024-03-31 02:30" does not occur
          a: timestamp_ntz; 2024-01-01 00:00Z # Row 1, column a: "2024-01-01 00:00Z" is not
          a: interval day; PT1H              # Row 1, column a: "PT1H" is not
          a: int not null; null              # Row 1, column a: the value is null, but the type
          a: array<int>; [1,                 # Row 1, column a: "[1," is not JSON for array<int>.
          a: array<struct<k int>>; [{k: "x"}] # Row 1, column a[0].k: "x" is not
          a: struct<k int>; {z: 1}           # Row 1, column a: unknown field 'z'
          a: map<int,int>; {"1": 1, "01": 2} # Row 1, column a["01"]: duplicate map key
          """)
  void malformedTableErrorNamesRowAndColumn(String table, String messagePrefix) {
    assertRejected(() -> parseTable(table), messagePrefix);
  }

  @Test
  void rejectsHeaderThatDiffersFromSchema() {
    var schema = TestDataFrameFactory.parseSchema("id int, name string");
    assertRejected(
        () -> TestDataFrameFactory.parseTable(SPARK, schema, "id"),
        "Table header: column 'name' of the schema is missing.");
    assertRejected(
        () -> TestDataFrameFactory.parseTable(SPARK, schema, "id | nam"), "Unknown column 'nam'");
    assertRejected(
        () -> TestDataFrameFactory.parseTable(SPARK, schema, "id: date | name"),
        "Table header, column 1 (id): type date differs from type int in the schema.");
    assertRejected(
        () -> TestDataFrameFactory.parseSchema("id integr"), "Cannot parse schema \"id integr\"");
  }

  @Test
  void rejectsInvalidOptionsAndExpectedData() {
    Dataset<Row> dataFrame = parseTable("id | items: array<struct<price int>>");
    assertRejected(
        () -> getDiffMessage(dataFrame, dataFrame, createOptions().ignoreColumns("items.prize")),
        "Unknown column 'items.prize' in the ignored columns; the closest match is 'items.price'.");
    assertRejected(
        () -> getDiffMessage(dataFrame, dataFrame, createOptions().addKeyColumns("ID")),
        "Unknown column 'ID' in the key");
    assertRejected(
        () -> getDiffMessage(dataFrame, dataFrame, createOptions().addKeyColumns("items.price")),
        "Key column 'items.price'");
    assertRejected(
        () -> SparkComparisons.compareColumns(dataFrame, "id", "idd", createOptions()),
        "Unknown column 'idd'");
    assertRejected(
        () -> SparkComparisons.compareColumns(dataFrame, "id", "id", createOptions()),
        "The actual and the expected column must differ, but both are 'id'.");
    assertRejected(
        () ->
            SparkComparisons.compareColumns(
                dataFrame, "id", "items", createOptions().ignoreColumns("id")),
        "The actual column 'id' is in the ignored columns");
    assertRejected(
        () ->
            getDiffMessage(
                dataFrame, dataFrame, createOptions().addKeyColumns("id").ignoreColumns("id")),
        "Key column 'id' is excluded by the ignored columns [id].");
    assertRejected(
        () ->
            SparkComparisons.compareWithRows(
                dataFrame, List.of(), createOptions().addKeyColumns("ID")),
        "Unknown column 'ID'");
    assertRejected(
        () -> SparkComparisons.compareWithRows(dataFrame, List.of(1), createOptions()),
        "Row 1: 1 is not a row");
    assertRejected(
        () -> SparkComparisons.compareWithTable(dataFrame, "", createOptions()),
        "The table is empty");
    assertRejected(() -> createOptions().setRelativeTolerance(-1), "The relative tolerance must");
  }

  @Test
  void rejectsWrongStreamingMode() {
    Dataset<Row> stream =
        new StreamInput(SPARK, TestDataFrameFactory.parseSchema("a string")).frame();
    assertRejected(
        () -> getDiffMessage(parseTable("a"), stream, createOptions()),
        "expected is a streaming DataFrame");
    assertRejected(
        () -> new StreamRun(parseTable("a"), "append"), "stream must be a streaming DataFrame");
    assertRejected(() -> new StreamRun(stream, "upsert"), "The output mode must");
  }
}
