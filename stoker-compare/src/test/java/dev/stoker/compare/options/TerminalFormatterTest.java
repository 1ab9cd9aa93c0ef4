package dev.stoker.compare.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class TerminalFormatterTest {
  @Test
  void enablesColorOnlyOnInteractiveColorTerminal() {
    assertThat(TerminalFormatter.fromEnvironment(Map.of("COLUMNS", "72"), true))
        .isEqualTo(new TerminalFormatter(72, true));
    assertThat(TerminalFormatter.fromEnvironment(Map.of(), false).colorEnabled()).isFalse();
    assertThat(TerminalFormatter.fromEnvironment(Map.of("NO_COLOR", "1"), true).colorEnabled())
        .isFalse();
    assertThat(TerminalFormatter.fromEnvironment(Map.of("TERM", "dumb"), true).colorEnabled())
        .isFalse();
  }
}
