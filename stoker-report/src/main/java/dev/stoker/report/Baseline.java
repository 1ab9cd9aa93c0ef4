package dev.stoker.report;

import dev.stoker.core.Finding;
import dev.stoker.core.Json;
import dev.stoker.core.Location;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of accepted findings, so that an existing project fails only on new ones. */
public final class Baseline {
  private static final int VERSION = 1;

  private record BaselineFile(int baselineVersion, @Nullable List<AcceptedFinding> accepted) {}

  /** Only {@code fingerprint} is matched. The other fields make a diff of the file readable. */
  private record AcceptedFinding(String kind, String file, String fingerprint) {}

  private Baseline() {}

  /**
   * Returns {@code report} without the findings that {@code file} accepts, with a note that counts
   * them.
   *
   * @param write first replace the file's entries with this report's findings
   * @throws UsageException if {@code file} is missing, unreadable or not a baseline
   */
  public static Report apply(Report report, Path file, boolean write) {
    try {
      if (write) {
        writeEntries(report, file);
      }
      return removeAccepted(
          report,
          readEntries(file),
          (write ? "The newly written baseline " : "The baseline ") + file);
    } catch (NoSuchFileException e) {
      throw new UsageException("The baseline " + file + " does not exist.");
    } catch (IOException e) {
      throw new UsageException("Cannot use the baseline " + file + ": " + e);
    }
  }

  private static Report removeAccepted(
      Report report, List<AcceptedFinding> accepted, String description) {
    // Each entry accepts one finding, so a second copy of an accepted line is new.
    Map<String, Integer> remainingCounts = new HashMap<>();
    accepted.forEach(entry -> remainingCounts.merge(entry.fingerprint, 1, Integer::sum));
    List<Finding> newFindings = new ArrayList<>();
    for (Finding finding : report.findings()) {
      if (remainingCounts.merge(finding.fingerprint(), -1, Integer::sum) < 0) {
        newFindings.add(finding);
      }
    }
    int hiddenCount = report.findings().size() - newFindings.size();
    int unmatchedCount = accepted.size() - hiddenCount;
    List<String> notes = new ArrayList<>(report.notes());
    notes.add(
        description
            + " hides "
            + ReportMessages.formatCountWithNoun(hiddenCount, "accepted finding")
            + (unmatchedCount > 0 ? "; " + unmatchedCount + " more did not occur." : "."));
    return report.withFindingsAndNotes(newFindings, notes);
  }

  private static List<AcceptedFinding> readEntries(Path file) throws IOException {
    BaselineFile content;
    try {
      content =
          Json.read(
              new String(Files.readAllBytes(file), StandardCharsets.UTF_8), BaselineFile.class);
    } catch (IllegalArgumentException e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new UsageException(file + " is not a Stoker baseline: " + cause);
    }
    if (content.baselineVersion > VERSION) {
      throw new UsageException(
          file + " is a version " + content.baselineVersion + " baseline. Upgrade Stoker.");
    }
    List<AcceptedFinding> accepted = content.accepted;
    if (content.baselineVersion < 1 || accepted == null || accepted.contains(null)) {
      throw new UsageException(file + " is not a Stoker baseline.");
    }
    return accepted;
  }

  private static void writeEntries(Report report, Path file) throws IOException {
    if (!report.complete()) {
      throw new UsageException("Did not write " + file + ": the report is incomplete.");
    }
    if (Files.exists(file) && Files.size(file) > 0) {
      // Throws if the existing file is not a baseline, so that it is not overwritten.
      List<AcceptedFinding> unused = readEntries(file);
    }
    List<AcceptedFinding> entries =
        report.findings().stream()
            .map(Baseline::toEntry)
            .sorted(
                Comparator.comparing(
                    entry -> entry.file + "\n" + entry.kind + "\n" + entry.fingerprint))
            .toList();
    Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
    Files.writeString(file, Json.toPrettyJson(new BaselineFile(VERSION, entries)) + "\n");
  }

  private static AcceptedFinding toEntry(Finding finding) {
    Location location = finding.location();
    return new AcceptedFinding(
        finding.kind(), location == null ? "" : location.file(), finding.fingerprint());
  }
}
