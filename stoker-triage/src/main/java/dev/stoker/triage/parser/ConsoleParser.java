package dev.stoker.triage.parser;

import dev.stoker.triage.input.LogLine;

/** Parses the console output of one test runner or build tool. */
interface ConsoleParser {
  /** Returns whether {@code line} was consumed; false for other text, such as a test's output. */
  boolean parseLine(LogLine line);
}
