package dev.stoker.compare.diff;

import dev.stoker.compare.options.TerminalFormatter;

/** How a row or a field differs, in the order in which a summary lists the types. */
enum ChangeType {
  CHANGED('~', TerminalFormatter.YELLOW),
  MISSING('-', TerminalFormatter.RED),
  UNEXPECTED('+', TerminalFormatter.GREEN);

  /** The first character of a diff line. */
  final char marker;

  final String ansiColor;

  ChangeType(char marker, String ansiColor) {
    this.marker = marker;
    this.ansiColor = ansiColor;
  }
}
