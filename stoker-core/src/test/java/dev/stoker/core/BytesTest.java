package dev.stoker.core;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BytesTest {
  @Property(seed = "1")
  void aFlagReadsBackAsItsWholeMegabytes(@ForAll @LongRange(max = 1L << 50) long bytes) {
    assertThat(Bytes.parse(Bytes.formatForJvm(bytes), 1)).hasValue(bytes - bytes % Bytes.MB);
  }

  @Property(seed = "2")
  void anyTextIsASizeOrNothing(@ForAll String text) {
    assertThat(Bytes.parse(text, Bytes.MB).orElse(0)).isNotNegative();
  }

  @ParameterizedTest
  @CsvSource({"2g, 2 GB", "1536M, 1.5 GB", "512, 512 MB", "3 KiB, 3 KB", "10b, 10 bytes"})
  void readsWhatPeopleWrite(String text, String shown) {
    assertThat(Bytes.formatSize(Bytes.parse(text, Bytes.MB).orElseThrow())).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({"1.5g", "-1m", "g", "9999999999t"})
  void rejectsWhatTheJvmRejects(String text) {
    assertThat(Bytes.parse(text, 1)).isEmpty();
  }
}
