package dev.stoker.spark.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunStateTest {
  @RegisterExtension final TestRunExtension testRun = new TestRunExtension();

  @Test
  void aNewRunReplacesOnlyTheRunState() throws IOException {
    StateContainer jvmState = StokerRuntime.getJvmState();
    StateContainer runState = StokerRuntime.getRunState();
    StateContainer contextState = StokerRuntime.getContextState();

    TestRun.get().switchToRunDirectory(testRun.createRunDirectory(Settings.DEFAULTS));

    assertThat(StokerRuntime.getRunState()).isNotSameAs(runState);
    assertThat(StokerRuntime.getJvmState()).isSameAs(jvmState);
    assertThat(StokerRuntime.getContextState()).isSameAs(contextState);
  }

  @Test
  void aNewRunRepeatsNotesAndResetsAllowedFindings() throws IOException {
    TestRun run = TestRun.get();
    run.setAllowedFindings("test", Map.of("cache-leak", "allowed"));
    StokerRuntime.reportFinding(Finding.of("cache-leak", "first").test("test"), null);
    StokerRuntime.reportFinding(Finding.of("cache-leak", "second").test("test"), null);
    assertThat(testRun.readNotes()).containsExactly("allowed");
    assertThat(testRun.readFindings()).isEmpty();

    RunDirectory nextDirectory = testRun.createRunDirectory(Settings.DEFAULTS);
    run.switchToRunDirectory(nextDirectory);
    StokerRuntime.logNote("allowed");
    StokerRuntime.reportFinding(Finding.of("cache-leak", "third").test("test"), null);

    assertThat(run.getRunDirectory()).isSameAs(nextDirectory);
    assertThat(testRun.readNotes()).containsExactly("allowed");
    assertThat(testRun.readFindings()).extracting(Finding::message).containsExactly("third");
  }

  @Test
  void theRunDirectoryOverridesTheSparkConf() throws IOException {
    String timeoutKey = Setting.TEST_TIMEOUT.key();
    TestRun.get()
        .switchToRunDirectory(
            testRun.createRunDirectory(Settings.DEFAULTS.withOverrides(Map.of(timeoutKey, "7"))));
    List<UsageException> errors = new ArrayList<>();

    StokerRuntime.resolveSettings(
        Map.of(timeoutKey, "9", Setting.DEBUG.key(), "true", "spark.stoker.misspelled", "1"),
        errors::add);

    assertThat(StokerRuntime.getSettings().getLong(Setting.TEST_TIMEOUT)).isEqualTo(7);
    assertThat(StokerRuntime.getSettings().isEnabled(Setting.DEBUG)).isTrue();
    assertThat(errors).singleElement().asString().contains("spark.stoker.misspelled");
  }
}
