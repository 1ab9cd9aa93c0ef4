package dev.stoker.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TestOutcomeTest {
  @Test
  void jsonAndTextUseTheNamesOfFormatVersion1() {
    String json = "[\"failed\",\"passed\",\"skipped\"]";
    assertThat(Json.toCompactJson(TestOutcome.values())).isEqualTo(json);
    assertThat(Json.read(json, TestOutcome[].class))
        .containsExactly(TestOutcome.values())
        .extracting(TestOutcome::toString)
        .containsExactly("failed", "passed", "skipped");
  }
}
