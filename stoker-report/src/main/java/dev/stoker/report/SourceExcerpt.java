package dev.stoker.report;

import dev.stoker.core.Location;
import java.util.List;
import java.util.Optional;

/** The source lines around a finding, with secrets masked. */
record SourceExcerpt(int firstLine, List<String> lines) {
  private static final int CONTEXT_LINES = 3;
  private static final int MAX_LINE_LENGTH = 300;

  /** Empty if {@code location} is not a line of an existing source file. */
  static Optional<SourceExcerpt> read(Location location, SourceFileReader sources) {
    List<String> fileLines = sources.getRedactedLines(location.file());
    if (location.line() < 1 || location.line() > fileLines.size()) {
      return Optional.empty();
    }
    int firstLine = Math.max(1, location.line() - CONTEXT_LINES);
    int lastLine = Math.min(fileLines.size(), location.line() + CONTEXT_LINES);
    List<String> lines =
        fileLines.subList(firstLine - 1, lastLine).stream()
            .map(line -> line.substring(0, Math.min(MAX_LINE_LENGTH, line.length())))
            .toList();
    return Optional.of(new SourceExcerpt(firstLine, lines));
  }
}
