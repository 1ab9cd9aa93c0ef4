package dev.stoker.compare;

import static dev.stoker.compare.CompareFixtures.SPARK;
import static dev.stoker.compare.CompareFixtures.createOptions;
import static dev.stoker.compare.CompareFixtures.forceDistributed;
import static dev.stoker.compare.CompareFixtures.getDiffMessage;
import static dev.stoker.compare.CompareFixtures.parseTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stoker.compare.codec.InternalRowCodec;
import dev.stoker.compare.codec.RecordCodec;
import dev.stoker.compare.engine.ComparisonInput;
import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.value.ValueEquivalence;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which values are equal, with and without each option. */
@Tag("spark")
class ValueEqualityTest {
  private static String diffCells(
      String type, String actual, String expected, CompareOptions options) {
    return getDiffMessage(
        parseTable("x: " + type + ";" + actual),
        parseTable("x: " + type + ";" + expected),
        options);
  }

  private static String diffExpressions(String actual, String expected, CompareOptions options) {
    return getDiffMessage(selectExpression(actual), selectExpression(expected), options);
  }

  private static Dataset<Row> selectExpression(String expression) {
    return SPARK.sql("select " + expression + " x");
  }

  @Test
  void nullNanInfinitiesAndFiniteValuesDifferUnderAnyTolerance() {
    List<String> values = List.of("null", "NaN", "Infinity", "-Infinity", "1.0");
    for (String actual : values) {
      for (String expected : values) {
        CompareOptions maxTolerance =
            createOptions().setAbsoluteTolerance(Double.MAX_VALUE).setRelativeTolerance(0.9);
        assertThat(diffCells("double", actual, expected, maxTolerance).equals("equal"))
            .as(actual + expected)
            .isEqualTo(actual.equals(expected));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          double                 # 0.30000000000000004     # 0.3
          float                  # 1.0000001               # 1
          decimal(9,2)           # 1000000.00              # 1000009.99
          decimal(38,0)          # 18446744073709551617    # 1
          bigint                 # 9007199254740993        # 9007199254740992
          timestamp              # 2024-10-27 02:30+02:00  # 2024-10-27 02:30+01:00
          string                 # ""                      # null
          binary                 # 0x00                    # 0x0000
          interval day to second # P1D                     # PT24H0.000001S
          interval year to month # P1Y                     # P13M
          array<array<int>>      # [[1], [2]]              # [[1, 2], []]
          array<int>             # [null]                  # []
          struct<a int, b int>   # [null, 1]               # [1, null]
          struct<a int>          # [null]                  # null
          map<string,int>        # {a: null}               # {}
          map<string,int>        # {a: 1, b: 2}            # {a: 2, b: 1}
          """)
  void unequalValuesHaveDifferentHashes(String type, String actual, String expected) {
    assertThat(diffCells(type, actual, expected, createOptions())).contains("1 row changed");
    assertThat(hashCell(type, actual)).isNotEqualTo(hashCell(type, expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          double                 # -0.0                   # 0
          timestamp              # 2024-10-27 02:30+02:00 # 2024-10-27 00:30Z
          interval year to month # P1Y                    # P12M
          map<string,int>        # {a: 1, b: 2}           # {b: 2, a: 1}
          """)
  void equalValuesHaveEqualHashes(String type, String actual, String expected) {
    assertThat(diffCells(type, actual, expected, createOptions())).isEqualTo("equal");
    assertThat(hashCell(type, actual)).isEqualTo(hashCell(type, expected));
  }

  private static long hashCell(String type, String cell) {
    Dataset<Row> dataFrame = parseTable("x: " + type + ";" + cell);
    RecordCodec codec =
        new InternalRowCodec(dataFrame.schema(), dataFrame.schema(), ColumnOptions.DEFAULT);
    return ValueEquivalence.EXACT.hashValue(
        new ComparisonInput.DatasetInput(dataFrame, codec).readLocalRows().orElseThrow().get(0));
  }

  @Test
  void toleranceAppliesToNestedValuesUpToItsLimit() {
    String type = "map<string,array<struct<d decimal(5,2), t timestamp>>>";
    String actual = "{k: [[1.10, \"2024-01-01 00:00:01\"]]}";
    String expected = "{k: [[1.00, \"2024-01-01 00:00:00\"]]}";
    CompareOptions options = createOptions().setTimeTolerance(Duration.ofSeconds(1));
    assertThat(diffCells(type, actual, expected, options.setAbsoluteTolerance(0.1)))
        .isEqualTo("equal");
    assertThat(diffCells(type, actual, expected, options.setAbsoluteTolerance(0.099)))
        .contains("x[\"k\"][0].d: expected 1.00 but was 1.10")
        .doesNotContain("].t");
    options.setAbsoluteTolerance(0).setRelativeTolerance(0.1);
    assertThat(diffCells(type, actual, expected, options)).isEqualTo("equal");
    assertThat(diffCells(type, actual, expected, options.setTimeTolerance(Duration.ofMillis(999))))
        .contains("x[\"k\"][0].t");
  }

  @Test
  void integersIgnoreRelativeToleranceAndKeysIgnoreAnyTolerance() {
    assertThat(diffCells("bigint", "1000001", "1000000", createOptions().setRelativeTolerance(0.1)))
        .contains("changed");
    assertThat(diffCells("bigint", "11", "10", createOptions().setAbsoluteTolerance(1)))
        .isEqualTo("equal");
    assertThat(
            diffCells(
                "bigint", "11", "10", createOptions().setAbsoluteTolerance(1).addKeyColumns("x")))
        .contains("1 row missing, 1 unexpected");
    assertThat(
            diffCells(
                "map<int,int>",
                "{\"1\": 0}",
                "{\"2\": 0}",
                createOptions().setAbsoluteTolerance(1)))
        .contains("x[2]: expected 0 but was nothing");
  }

  @Test
  void toleranceMatchingDoesNotDependOnSortOrder() {
    Dataset<Row> actual = parseTable("x: double | y: double; 1.0001 | 5; 1.0002 | 9");
    Dataset<Row> expected = parseTable("x: double | y: double; 1.0002 | 5; 1.0001 | 9");
    assertThat(getDiffMessage(actual, expected, createOptions().setAbsoluteTolerance(0.001)))
        .isEqualTo("equal");
    // Pairing the two exact 1.1 would leave 1.0 and 1.2 unmatched.
    CompareOptions withTolerance = createOptions().setAbsoluteTolerance(0.11);
    assertThat(diffCells("double", "1.1; 1.0", "1.1; 1.2", withTolerance)).isEqualTo("equal");
    assertThat(diffCells("double", "1.1; 1.0", "1.1; 1.2", forceDistributed(withTolerance)))
        .isEqualTo("equal");
  }

  @Test
  void ignoringArrayOrderStillCountsDuplicates() {
    String type = "array<array<double>>";
    CompareOptions anyOrder = createOptions().ignoreArrayOrder().setAbsoluteTolerance(0.1);
    assertThat(diffCells(type, "[[1, 2], [3]]", "[[3], [2.05, 1]]", anyOrder)).isEqualTo("equal");
    assertThat(diffCells(type, "[[1, 1, 2]]", "[[1, 2, 2]]", anyOrder))
        .contains("x[][]: expected 2.0 but was 1.0");
    String arrayKeyedMapType = "map<array<int>,int>";
    assertThat(
            diffCells(
                arrayKeyedMapType,
                "{\"[1,3]\": 0, \"[2]\": 1}",
                "{\"[3,1]\": 0, \"[2]\": 1}",
                anyOrder))
        .isEqualTo("equal");
  }

  @Test
  void reordersAndIgnoresNestedFields() {
    Dataset<Row> actual =
        parseTable("m: map<int,struct<a int, b int, at int>>; {\"1\": [1, 2, 3]}");
    Dataset<Row> expected = parseTable("m: map<int,struct<b int, a int>>; {\"1\": [2, 1]}");
    assertThat(getDiffMessage(actual, expected, createOptions()))
        .isEqualTo(
            """
            Schemas differ:
            + m[value].at: unexpected int
            ~ field order in m[value]: expected (b, a) but was (a, b)""");
    assertThat(
            getDiffMessage(
                actual, expected, createOptions().ignoreColumnOrder().ignoreColumns("m.at")))
        .isEqualTo("equal");
  }

  @Test
  void checksNestedTypesAlwaysAndNullabilityOnRequest() {
    assertThat(diffSchemas("m map<string,int>", "m map<string,bigint>", createOptions()))
        .endsWith("~ m[value]: expected bigint but was int");
    assertThat(diffSchemas("d decimal(9,2)", "d decimal(10,2)", createOptions()))
        .contains("decimal(10,2)");
    String plain = "a array<struct<x int>>";
    String strict = "a array<struct<x int not null comment 'c'>>";
    assertThat(diffSchemas(plain, strict, createOptions())).isEqualTo("equal");
    assertThat(diffSchemas(plain, strict, createOptions().checkNullability()))
        .endsWith("~ a[].x: expected not null but was nullable");
    assertThat(diffSchemas(plain, strict, createOptions().checkMetadata()))
        .contains("a[].x", "comment");
  }

  private static String diffSchemas(String actual, String expected, CompareOptions options) {
    return CompareFixtures.getMessage(
        SparkComparisons.compareSchemas(
            TestDataFrameFactory.parseSchema(actual),
            TestDataFrameFactory.parseSchema(expected),
            options));
  }

  @Test
  void comparesCalendarIntervalsAndMalformedStringsWithoutLoss() {
    assertThat(
            diffExpressions("make_interval(0, 1)", "make_interval(0, 0, 0, 30)", createOptions()))
        .contains("expected 30 days but was 1 months");
    assertThat(diffExpressions("string(x'fe')", "string(x'ff')", createOptions()))
        .contains("expected malformed UTF-8 0xff");
  }

  @Test
  void comparesVariantsByContent() {
    assumeTrue(SPARK.version().compareTo("4") > 0);
    Dataset<Row> parsed = selectExpression("parse_json('{\"b\": [1, 2.50], \"a\": null}')");
    Dataset<Row> same = parseTable("x: variant; {\"a\": null, \"b\": [1.0, 2.5]}");
    assertThat(getDiffMessage(parsed, same, forceDistributed(createOptions()))).isEqualTo("equal");
    assertThat(
            getDiffMessage(
                parsed,
                parseTable("x: variant; {\"a\": null, \"b\": [\"1\", 2.5]}"),
                createOptions()))
        .contains("x[\"b\"][0]: expected \"1\" but was 1");
    assertThat(diffExpressions("parse_json('null')", "null::variant", createOptions()))
        .contains("variant null");
    assertThat(
            diffExpressions("'2024-01-01'::variant", "date'2024-01-01'::variant", createOptions()))
        .contains("changed");
    assertThat(diffExpressions("'a' collate utf8_lcase", "'A' collate utf8_lcase", createOptions()))
        .contains("changed");
  }

  @Test
  void comparesTimeAndNanosecondTimestampTypes() {
    assumeTrue(SPARK.version().compareTo("4.3") > 0);
    SparkSession previewSession = SPARK.newSession();
    previewSession.conf().set("spark.sql.timeType.enabled", "true");
    previewSession.conf().set("spark.sql.timestampNanosTypes.enabled", "true");
    for (String cast :
        List.of("'10:00:00.00000%d'::time", "'2024-01-01 00:00:00.00000000%d'::timestamp_ntz(9)")) {
      Dataset<Row> one = previewSession.sql("select " + cast.formatted(1) + " x");
      Dataset<Row> two = previewSession.sql("select " + cast.formatted(2) + " x");
      assertThat(getDiffMessage(one, two, createOptions())).containsPattern("0002 but was .*0001");
    }
  }
}
