package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitHubActionsReporterTest {
  @TempDir Path directory;

  private String publish(List<Finding> findings) {
    return GitHubActionsReporter.publish(
        Report.of(findings),
        Map.of(
            "GITHUB_ACTIONS", "true",
            "GITHUB_STEP_SUMMARY", directory.resolve("summary").toString(),
            "GITHUB_WORKSPACE", Path.of("").toAbsolutePath().getParent().toString()));
  }

  @Test
  void annotatesFromTheRepositorysRootAndAppendsASummary() throws IOException {
    Files.writeString(directory.resolve("summary"), "earlier\n");
    Finding finding =
        Finding.of("no-cleanup", "100%\n::error::x")
            .at(new Location("a,b.py", 3))
            .fix("Do.")
            .build();

    assertThat(publish(List.of(finding)))
        .isEqualTo(
            "::notice file=stoker-report/a%2Cb.py,line=3,title=Stoker%3A no-cleanup"
                + "::100%25%0A::error::x%0AFix: Do.\n");
    assertThat(directory.resolve("summary")).content().startsWith("earlier\n## Stoker: 1 note.");
  }

  @Test
  void truncatesToGitHubsLimits() throws IOException {
    assertThat(publish(Collections.nCopies(100, ReportFixtures.createCrash(5000))))
        .hasLineCount(10);
    assertThat(Files.size(directory.resolve("summary"))).isBetween(100_000L, 1L << 20);
  }

  @Test
  void writesNothingOutsideGitHubActions() {
    assertThat(
            GitHubActionsReporter.publish(
                Report.of(List.of(ReportFixtures.createCrash(0))), Map.of()))
        .isEmpty();
  }
}
