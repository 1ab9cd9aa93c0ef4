package dev.stoker.core.signature;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class MultiStringSearchTest {
  @Property(seed = "3", tries = 300)
  void agreesWithIndexOf(
      @ForAll @Size(min = 1, max = 4)
          List<@Chars({'a', 'b'}) @StringLength(min = 11, max = 14) String> texts,
      @ForAll @Chars({'a', 'b'}) @StringLength(max = 40) String prefix,
      @ForAll @Chars({'a', 'b'}) @StringLength(max = 40) String suffix) {
    String line = prefix + texts.get(0) + suffix;
    assertThat(new MultiStringSearch(texts).findOccurrences(line))
        .isEqualTo(
            IntStream.range(0, texts.size())
                .mapToObj(i -> new MultiStringSearch.Occurrence(i, line.indexOf(texts.get(i))))
                .filter(occurrence -> occurrence.offset() >= 0)
                .toList());
  }
}
