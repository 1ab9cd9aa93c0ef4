package dev.stoker.doctor.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TomlDocumentTest {
  private static final List<String> DELIMITERS = List.of("\"", "'", "\"\"\"", "'''");
  private static final List<String> FRAGMENTS =
      List.of("a", " ", "\t", "#", "=", "[", "]", ",", "\uD83D\uDE00");

  private static TomlDocument parse(String text) {
    return new TomlDocument(TextSpan.ofFile("test.toml", text, text));
  }

  @Property(seed = "1", tries = 200)
  void spansHaveTheTextAndLineOfEachString(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder("[table] # it's a \"comment\"\nvalues = [");
    List<String> expected = new ArrayList<>();
    for (int count = random.nextInt(8); count > 0; count--) {
      String delimiter = DELIMITERS.get(random.nextInt(DELIMITERS.size()));
      List<String> fragments = new ArrayList<>(FRAGMENTS);
      fragments.addAll(
          delimiter.startsWith("\"") ? List.of("\\\"", "\\\\", "'") : List.of("\\", "\""));
      fragments.add(delimiter.length() == 3 ? "\n" : "b");
      String value =
          random
              .ints(random.nextInt(6), 0, fragments.size())
              .mapToObj(fragments::get)
              .collect(Collectors.joining());
      text.append(random.nextBoolean() ? "\n" : " ").append(delimiter);
      expected.add("test.toml:" + text.toString().lines().count() + " " + value);
      text.append(value).append(delimiter).append(',');
    }

    assertThat(parse(text + "]").findStringsUnderKey("table.values"))
        .map(entry -> entry.value().formatLocation() + " " + entry.value().getText())
        .isEqualTo(expected);
  }

  @Property(seed = "2", tries = 500)
  void corruptedDocumentYieldsSpansInsideQuotes(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text =
        new StringBuilder(
            "[a]\nb = ['x', \"y\\\"\", { c.d = '''\nz''' }]\n[[e]]\n'f' = \"\"\"g\"\"\"\n");
    String syntaxCharacters = "\"'[]{}=.,\\#\n ";
    for (int editCount = 1 + random.nextInt(3); editCount > 0; editCount--) {
      int offset = random.nextInt(text.length());
      char character = syntaxCharacters.charAt(random.nextInt(syntaxCharacters.length()));
      text.replace(offset, offset + random.nextInt(2), String.valueOf(character));
    }

    assertThat(parse(text.toString()).findAllStrings())
        .allSatisfy(entry -> assertThat(text.charAt(entry.value().start() - 1)).isIn('"', '\''));
  }

  @Test
  void returnsEmptyForKeyBelowNonTableValue() {
    TomlDocument document = parse("a = 'x'");

    assertThat(document.findString("a.b")).isEmpty();
    assertThat(document.findTableHeaderPosition("a")).isEmpty();
    assertThat(document.listChildKeys("a")).isEmpty();
  }
}
