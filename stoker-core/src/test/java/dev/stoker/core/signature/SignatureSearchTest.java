package dev.stoker.core.signature;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.KindCatalogue;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SignatureSearchTest {
  @Test
  void errorMustMatchBothTextAndPattern() {
    String error = "AttributeError: 'NoneType' object has no attribute '%s'";
    assertThat(SignatureSearch.matchesKind("stopped-context", error.formatted("sc"))).isTrue();
    assertThat(SignatureSearch.matchesKind("stopped-context", error.formatted("price"))).isFalse();
    assertThat(SignatureSearch.matchesKind("cache-leak", error.formatted("sc"))).isFalse();
  }

  @Test
  void patternAppliesToOneLine() {
    assertThat(SignatureSearch.matchesKind("heap-space", "Process Exit Code: 52\nCrashed tests:"))
        .isTrue();
    String twoErrors = "'NoneType' object has no attribute 'price'\n'Job' has no attribute 'sc'";
    assertThat(SignatureSearch.matchesKind("stopped-context", twoErrors)).isFalse();
  }

  @Test
  void repeatedFramesOutweighTopFrames() {
    String expressionFrame = "\tat org.apache.spark.sql.catalyst.expressions.Or.nullable(a:1)\n";
    String planFrame = "\tat org.apache.spark.sql.catalyst.plans.logical.Filter.output(a:1)\n";
    String error = "java.lang.StackOverflowError\n" + expressionFrame.repeat(5);
    assertThat(SignatureSearch.findByRepeatedFrames(error)).isNull();
    assertThat(SignatureSearch.findByRepeatedFrames(error + planFrame.repeat(50)).fix())
        .contains("query plan");
    assertThat(SignatureSearch.findByRepeatedFrames(error + expressionFrame.repeat(50)).fix())
        .contains("One expression");
  }

  @Test
  void everySignatureIsSearchableAndHasAtMostOneGroup() {
    assertThat(
            Arrays.stream(KindCatalogue.readEntries(LogKindDefinition.CatalogEntry[].class))
                .filter(entry -> entry.log() != null)
                .flatMap(entry -> entry.log().signatures().stream()))
        .allSatisfy(
            signature -> {
              assertThat(signature.text())
                  .matches("Killed|.{" + MultiStringSearch.MIN_SUBSTRING_LENGTH + ",}");
              if (signature.pattern() != null) {
                assertThat(Pattern.compile(signature.pattern()).matcher("").groupCount())
                    .isLessThan(2);
              }
            });
  }
}
