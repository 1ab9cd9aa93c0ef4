package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.stoker.core.ClasspathResourceReader;
import dev.stoker.core.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

class SarifRendererTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
          .getSchema(
              ClasspathResourceReader.readText(
                  SarifRendererTest.class, "/schema/sarif-schema-2.1.0.json"));

  private final String sarif =
      ReportFormat.SARIF.render(
          new Report(
              1,
              List.of(
                  ReportFixtures.createLeak("my jobs/größe#1.py", 12),
                  ReportFixtures.createLeak("/abs/a.py", 0),
                  ReportFixtures.createCrash(2),
                  Finding.of("heap-unset", "No heap.").test("tests/test_a.py::test_a").build(),
                  Finding.of("no-cleanup", "Nowhere.").count(0).build()),
              List.of("A note."),
              false,
              List.of(),
              List.of()));

  @Test
  void validatesAgainstTheSchema() {
    assertThat(SCHEMA.validate(sarif, InputFormat.JSON)).isEmpty();
    assertThat(SCHEMA.validate(ReportFormat.SARIF.render(Report.of(List.of())), InputFormat.JSON))
        .isEmpty();
    assertThat(SCHEMA.validate(sarif.replace("\"warning\"", "\"bad\""), InputFormat.JSON))
        .isNotEmpty();
  }

  @Test
  void everyResultHasExactlyOneLocation() {
    JsonArray results =
        JsonParser.parseString(sarif)
            .getAsJsonObject()
            .getAsJsonArray("runs")
            .get(0)
            .getAsJsonObject()
            .getAsJsonArray("results");

    assertThat(results)
        .extracting(result -> result.getAsJsonObject().get("locations").toString())
        .containsExactlyInAnyOrder(
            formatLocations("my%20jobs/gr%C3%B6%C3%9Fe%231.py", 12),
            formatLocations("file:///abs/a.py", 1),
            formatLocations("build.log", 40),
            formatLocations("tests/test_a.py", 1),
            formatLocations("pom.xml", 1));
  }

  @Test
  void anIncompleteRunIsNotSuccessful() {
    assertThat(sarif).contains("\"executionSuccessful\": false");
  }

  private static String formatLocations(String uri, int line) {
    return "[{'physicalLocation':{'artifactLocation':{'uri':'%s'},'region':{'startLine':%d}}}]"
        .formatted(uri, line)
        .replace('\'', '"');
  }
}
