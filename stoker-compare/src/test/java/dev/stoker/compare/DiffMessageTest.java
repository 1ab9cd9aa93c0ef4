package dev.stoker.compare;

import static dev.stoker.compare.CompareFixtures.SPARK;
import static dev.stoker.compare.CompareFixtures.createOptions;
import static dev.stoker.compare.CompareFixtures.getDiffMessage;
import static dev.stoker.compare.CompareFixtures.parseTable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.compare.options.TerminalFormatter;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The text of diff messages. */
@Tag("spark")
class DiffMessageTest {
  private static Dataset<Row> createNumberedRows(IntStream ids) {
    return TestDataFrameFactory.createFromRows(
        SPARK,
        TestDataFrameFactory.parseSchema("id int, name string"),
        ids.mapToObj(id -> List.<Object>of(id, "n" + id)).toList());
  }

  private static Dataset<Row> createStringRow(String value) {
    return TestDataFrameFactory.createFromRows(
        SPARK, TestDataFrameFactory.parseSchema("s string"), List.of(List.of(value)));
  }

  @Test
  void reportsOneMissingRowAsOneLineWhenCheckingOrder() {
    Dataset<Row> actual = createNumberedRows(IntStream.range(0, 200).filter(id -> id != 7));
    assertThat(
            getDiffMessage(
                actual,
                createNumberedRows(IntStream.range(0, 200)),
                createOptions().checkRowOrder()))
        .isEqualTo(
            """
            DataFrames differ: 1 row missing (actual has 199 rows, expected 200).

              id  name
            - 7   "n7"\
            """);
  }

  @Test
  void marksChangedCellAndHidesEqualColumns() {
    String header = "id: int | name | age: int | city | tags: array<struct<k string>>;";
    assertThat(
            getDiffMessage(
                parseTable(header + "1 | Ada | 36 | Oslo | [{k: \"a\"}, {k: \"b\"}]"),
                parseTable(header + "1 | Ada | 36 | Oslo | [{k: \"a\"}, {k: \"c\"}]"),
                createOptions()))
        .isEqualTo(
            """
            DataFrames differ: 1 row changed (actual has 1 row, expected 1).

              id  name   tags
            ~ 1   "Ada"  >[{k: "a"}, {k: "b"}]<
                tags[1].k: expected "c" but was "b"
            2 equal columns hidden: age, city""");
  }

  @Test
  void keyColumnsOverridePairingBySimilarity() {
    Dataset<Row> actual = parseTable("id | a | b | c; 1 | x | x | x; 2 | y | y | y");
    Dataset<Row> expected = parseTable("id | a | b | c; 1 | y | y | y; 2 | x | x | x");
    assertThat(getDiffMessage(actual, expected, createOptions()))
        .contains("id: expected \"2\" but was \"1\"");
    assertThat(getDiffMessage(actual, expected, createOptions().addKeyColumns("id")))
        .contains("a: expected \"y\" but was \"x\"")
        .doesNotContain("id: expected");
  }

  @Test
  void reportsDuplicateCounts() {
    assertThat(getDiffMessage(parseTable("x; a; a; a"), parseTable("x; a; a"), createOptions()))
        .endsWith("+ \"a\"  (3 in actual, 2 in expected)");
  }

  @Test
  void reportsOrderWhenOnlyOrderDiffers() {
    assertThat(
            getDiffMessage(
                parseTable("x; a; c; b"),
                parseTable("x; a; b; c"),
                createOptions().checkRowOrder()))
        .startsWith(
            "DataFrames have the same rows in a different order: 2 of 3 rows are at the wrong index.")
        .contains("~ 2    >\"c\"<");
  }

  @Test
  void limitsListedRows() {
    String message =
        getDiffMessage(
            createNumberedRows(IntStream.empty()),
            createNumberedRows(IntStream.range(0, 150)),
            createOptions());
    assertThat(message).hasLineCount(24).endsWith("... and 130 more.");
    assertThat(
            getDiffMessage(
                createNumberedRows(IntStream.empty()),
                createNumberedRows(IntStream.range(0, 999)),
                createOptions()))
        .hasLineCount(24)
        .contains("999 rows unmatched in expected, 0 in actual");
  }

  @Test
  void revealsInvisibleCharactersAndHomoglyphs() {
    assertThat(
            getDiffMessage(
                createStringRow("a\u00a0b\u200b\t\033[2J "),
                createStringRow("a b"),
                createOptions()))
        .contains("expected \"a b\" but was \"a\\u00a0b\\u200b\\t\\u001b[2J \"");
    assertThat(getDiffMessage(createStringRow("\u0430"), createStringRow("a"), createOptions()))
        .endsWith("(U+0061, U+0430)");
  }

  @Test
  void truncatesLongValuesAroundFirstMismatch() {
    CompareOptions narrowOptions = createOptions();
    narrowOptions.terminal = new TerminalFormatter(50, false);
    String padding = "\u6f22\ud83d\udd25x".repeat(100);
    String message =
        getDiffMessage(
            createStringRow(padding + "A" + padding),
            createStringRow(padding + "B" + padding),
            narrowOptions);
    assertThat(message.lines()).allMatch(line -> TerminalFormatter.getDisplayWidth(line) <= 50);
    assertThat(message).contains("xA\u6f22", "xB\u6f22");
  }
}
