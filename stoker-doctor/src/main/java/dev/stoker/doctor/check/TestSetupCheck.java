package dev.stoker.doctor.check;

import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Location;
import dev.stoker.doctor.model.FixFormatter;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.scan.SourceScanner;
import java.util.List;
import java.util.function.Consumer;

/** Runs the source scan, and keeps the findings that concern the suite's session setup. */
public final class TestSetupCheck {
  private static final String PYTEST_HOOK =
      """
      import pytest
      @pytest.fixture(autouse=True)
      def clear_spark_caches():
          yield
          from pyspark.sql import SparkSession
          if session := SparkSession.getActiveSession():
              session.catalog.clearCache()""";

  private static final String JUNIT_HOOK =
      """
      @org.junit.jupiter.api.AfterEach
      void clearSparkCaches() {
        if (SparkSession.getDefaultSession().isDefined()) {
          SparkSession.getDefaultSession().get().catalog().clearCache();
        }
      }""";

  private static final String SCALATEST_HOOK =
      """
      override def afterEach(): Unit =
        try SparkSession.getDefaultSession.foreach(_.catalog.clearCache())
        finally super.afterEach()""";

  private TestSetupCheck() {}

  public static void scanForSessionSetupFindings(
      ProjectFileReader project, Consumer<Finding> onFinding, Consumer<String> onNote) {
    SourceScanner.ScanResult scan =
        SourceScanner.scanPaths(List.of(project.directory()), project.directory());
    for (Finding finding : scan.findings()) {
      Location location = finding.location();
      if (finding.kind().equals(KindIds.DRIVER_MEMORY_IGNORED)) {
        onFinding.accept(finding);
      } else if (finding.kind().equals(KindIds.NO_CLEANUP) && location != null) {
        onFinding.accept(
            Finding.of(finding.kind(), finding.message())
                .at(location)
                .identity(finding.fingerprint())
                .fix(formatCleanupFix(location.file()))
                .build());
      }
    }
    scan.warnings().forEach(onNote);
    scan.inputErrors().forEach(problem -> onNote.accept("Not checked: " + problem));
  }

  private static String formatCleanupFix(String fileName) {
    if (fileName.endsWith(".py")) {
      return FixFormatter.formatAppendToFileFix(fileName, PYTEST_HOOK);
    }
    return fileName.endsWith(".scala")
        ? "Mix BeforeAndAfterEach into the suite or its trait, and add:\n" + SCALATEST_HOOK
        : "Add to the test class or its base class:\n" + JUNIT_HOOK;
  }
}
