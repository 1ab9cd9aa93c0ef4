package dev.stoker.compare;

import static dev.stoker.compare.CompareFixtures.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.compare.value.ValueFormatter;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

@Tag("spark")
class TextTableTest {
  @Example
  void parsesEveryTableSyntaxToSameRows() {
    List<Row> rows = List.of(RowFactory.create(1, "5\" disk"), RowFactory.create(null, ""));
    for (String table :
        List.of(
            "id | name\n1 | 5\" disk\nnull |",
            "\uFEFF\r\n\tname | id \r\n\r\n 5\" disk | 1\r\n\"\" | NULL\r\n",
            "| id | name |\n|---:|:-----|\n| 1 | 5\" disk |\n| null | |",
            "id: int | name\n--------+-----\n1.0 | \"5\\\" disk\"\nnull |")) {
      Dataset<Row> dataFrame =
          TestDataFrameFactory.parseTable(
              SPARK, TestDataFrameFactory.parseSchema("id int, name string"), table);
      assertThat(dataFrame.collectAsList()).as(table).isEqualTo(rows);
    }
  }

  @Example
  void doesNotParseDashCellsAsHeaderSeparator() {
    assertThat(TestDataFrameFactory.parseTable(SPARK, "a | b\n- | -").collectAsList())
        .containsExactly(RowFactory.create("-", "-"));
  }

  @Example
  void parsesShowOutput() throws ReflectiveOperationException {
    Dataset<Row> dataFrame =
        SPARK.sql(
            "select 1.50 d, x'cafe' b, timestamp'2024-06-01 12:00:00.5' t, array(1, 2) a, 1e20 e");
    String showOutput = (String) MethodUtils.invokeMethod(dataFrame, "showString", 20, 0, false);
    assertThat(SparkComparisons.compareWithTable(dataFrame, showOutput, new CompareOptions()))
        .isEmpty();
  }

  @Property(seed = "1", tries = 100)
  void quotedStringsRoundTrip(@ForAll("generateStringPairs") List<String> texts) {
    String row = texts.stream().map(ValueFormatter::quoteString).collect(Collectors.joining(" | "));
    assertThat(TestDataFrameFactory.parseTable(SPARK, "a | b\n" + row).collectAsList())
        .containsExactly(RowFactory.create(texts.toArray()));
  }

  @Provide
  Arbitrary<List<String>> generateStringPairs() {
    return Arbitraries.strings()
        .withChars("|\"\\ \n\r\t-+[{nul\u00a0\u2028é")
        .ofMaxLength(6)
        .list()
        .ofSize(2);
  }
}
