package dev.stoker.spark.run;

import dev.stoker.core.Finding;
import dev.stoker.core.Journal;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.RunDirectory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Writes the findings and notes of one test run to this JVM's journal in the run directory. */
final class JournalFindingWriter implements StokerRuntime.Sink {
  final RunDirectory directory;
  final RunDirectory.BuildInfo build;
  final Journal journal;

  /** For each scope name, the note that replaces a finding of each allowed kind. */
  private final Map<String, Map<String, String>> allowedFindings = new ConcurrentHashMap<>();

  JournalFindingWriter(RunDirectory directory) {
    this.directory = directory;
    this.build = directory.getBuildInfo();
    this.journal = directory.openJournal();
  }

  @Override
  public void report(Finding.Builder builder) {
    Finding finding =
        builder.tool(build.tool()).testIfUnset(ScopeResolver.getCurrentName()).build();
    String replacementNote =
        allowedFindings.getOrDefault(String.valueOf(finding.test()), Map.of()).get(finding.kind());
    if (replacementNote == null) {
      journal.append(entry -> entry.finding = finding);
    } else {
      StokerRuntime.logNote(replacementNote);
    }
  }

  @Override
  public void writeNote(String text) {
    journal.append(JournalEntry.note(text));
  }

  void setAllowedFindings(String scopeName, Map<String, String> noteByKind) {
    allowedFindings.compute(
        scopeName, (name, previous) -> noteByKind.isEmpty() ? null : Map.copyOf(noteByKind));
  }
}
