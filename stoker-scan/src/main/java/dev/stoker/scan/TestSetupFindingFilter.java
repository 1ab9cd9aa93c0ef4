package dev.stoker.scan;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.scan.syntax.SourceLanguage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Discards the findings that test setup in a base class or a {@code conftest.py} resolves. */
final class TestSetupFindingFilter {
  private final Map<String, List<SingleFileScan>> scansByClassName = new HashMap<>();
  private final Map<Path, SingleFileScan> scansByFile = new HashMap<>();

  /** The files for which a subclass or a file in a subdirectory provides per-test cleanup. */
  private final Set<SingleFileScan> filesCleanedByDescendant = new HashSet<>();

  TestSetupFindingFilter(List<SingleFileScan> scans) {
    for (SingleFileScan scan : scans) {
      String name = String.valueOf(scan.file.getFileName());
      scansByFile.put(scan.file, scan);
      scansByClassName
          .computeIfAbsent(name.replaceFirst("\\.\\w+$", ""), key -> new ArrayList<>())
          .add(scan);
    }
    scans.stream()
        .filter(scan -> scan.hasPerTestCleanup)
        .forEach(scan -> filesCleanedByDescendant.addAll(findBaseClassAndConftestScans(scan)));
  }

  Stream<Finding> filterFindings(SingleFileScan scan) {
    Set<SingleFileScan> setupFiles =
        scan.candidates.isEmpty() ? Set.of() : findBaseClassAndConftestScans(scan);
    boolean hasCleanup = setupFiles.stream().anyMatch(setupFile -> setupFile.hasPerTestCleanup);
    return scan.candidates.stream()
        .filter(candidate -> !(candidate.resolvedByCleanup() && hasCleanup))
        .filter(
            candidate ->
                setupFiles.stream()
                    .noneMatch(
                        setupFile ->
                            setupFile != scan
                                && setupFile.perTestSessions.contains(candidate.stoppedSession())))
        .map(SingleFileScan.CandidateFinding::finding)
        .filter(
            finding ->
                !(finding.kind().equals(KindIds.NO_CLEANUP)
                    && filesCleanedByDescendant.contains(scan)));
  }

  /**
   * Returns {@code scan}, its base classes' files and the {@code conftest.py} files that apply to
   * it.
   */
  private Set<SingleFileScan> findBaseClassAndConftestScans(SingleFileScan scan) {
    Set<SingleFileScan> setupFiles = new HashSet<>();
    collectScanAndBaseClassScans(scan, setupFiles);
    if (SourceLanguage.fromFileName(scan.file).orElse(null) == SourceLanguage.PYTHON) {
      for (Path directory = scan.file.getParent();
          directory != null;
          directory = directory.getParent()) {
        Optional.ofNullable(scansByFile.get(directory.resolve("conftest.py")))
            .ifPresent(setupFiles::add);
      }
    }
    return setupFiles;
  }

  private void collectScanAndBaseClassScans(SingleFileScan scan, Set<SingleFileScan> setupFiles) {
    if (setupFiles.add(scan)) {
      scan.baseTypeNames.forEach(
          base ->
              scansByClassName
                  .getOrDefault(base, List.of())
                  .forEach(setupFile -> collectScanAndBaseClassScans(setupFile, setupFiles)));
    }
  }
}
