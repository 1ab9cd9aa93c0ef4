package dev.stoker.report;

import dev.stoker.core.Finding;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.TestResult;
import java.util.List;

/**
 * The content of {@code report.json}. Only a live run has JVMs and tests.
 *
 * @param findings most severe first
 * @param notes diagnostics about Stoker itself, such as a disabled feature or an internal error
 * @param complete false if some tests or inputs were not checked, so findings may be missing
 */
public record Report(
    int schemaVersion,
    List<Finding> findings,
    List<String> notes,
    boolean complete,
    List<JvmSummary> jvms,
    List<TestResult> tests) {

  public static final int SCHEMA_VERSION = 1;

  /** The report of a command that runs no tests. The findings keep their order. */
  public static Report of(List<Finding> findings) {
    return new Report(SCHEMA_VERSION, findings, List.of(), true, List.of(), List.of());
  }

  Report withFindingsAndNotes(List<Finding> newFindings, List<String> newNotes) {
    return new Report(schemaVersion, newFindings, newNotes, complete, jvms, tests);
  }
}
