package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Finding;
import dev.stoker.core.Journal;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Settings;
import dev.stoker.core.TestOutcome;
import dev.stoker.core.TestResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergedRunJournalsTest {
  @TempDir Path directory;
  private RunDirectory run;

  @BeforeEach
  void createRunDirectory() throws IOException {
    var build = new RunDirectory.BuildInfo(directory, BuildTool.MAVEN, 1, false);
    run = RunDirectory.create(directory, Settings.DEFAULTS, build);
  }

  @Test
  void mergesOneLeakFromTwoJvmsAndKeepsTheLargerTest() throws IOException {
    appendLeakingTest(startJvm(1), "small", 10);
    appendLeakingTest(startJvm(2), "large", 90);
    Report report = new MergedRunJournals(run, false).report();
    assertThat(report.complete()).isTrue();
    assertThat(report.findings())
        .extracting(finding -> finding.test() + " " + finding.count() + " " + finding.bytes())
        .containsExactly("large 2 100");
  }

  @Test
  void skipsOnlyATruncatedJournalLine() throws IOException {
    Journal journal = startJvm(1);
    appendLeakingTest(journal, "first", 10);
    journal.append(entry -> entry.opened = "second");
    Files.writeString(
        directory.resolve("1.jsonl"), "\n{\"finding\":{\"ki", StandardOpenOption.APPEND);
    run.openJournal(1).append(entry -> entry.exit = new JournalEntry.Exit(137, null));
    assertThat(new MergedRunJournals(run, false).report().findings())
        .extracting(finding -> finding.kind() + " " + finding.test())
        .containsExactly("jvm-died second", "cache-leak first");
  }

  @Test
  void exitStatus1AfterTheLastTestIsNotACrash() throws IOException {
    Journal journal = startJvm(1);
    appendLeakingTest(journal, "only", 10);
    journal.append(entry -> entry.exit = new JournalEntry.Exit(1, null));
    assertThat(new MergedRunJournals(run, false).report().findings())
        .extracting(Finding::kind)
        .containsExactly("cache-leak");
  }

  @Test
  void anOldJavaIsGivenAsTheReasonForNotAttaching() throws IOException {
    Files.createFile(directory.resolve("java-too-old"));
    Report report = new MergedRunJournals(run, false).report();
    assertThat(report.complete()).isFalse();
    assertThat(report.notes()).singleElement().asString().contains("older than Java 17");
  }

  @Test
  void aJvmThatRanSparkOutsideAnyTestMakesTheRunIncomplete() throws IOException {
    appendLeakingTest(startJvm(1), "tracked", 10);
    startJvm(2);
    Report report = new MergedRunJournals(run, false).report();
    assertThat(report.complete()).isFalse();
    assertThat(report.notes()).singleElement().asString().contains("1 of 2 JVMs (process id 2)");
  }

  private Journal startJvm(long pid) {
    Journal journal = run.openJournal(pid);
    var summary =
        new JvmSummary(journal.id(), BuildTool.MAVEN, "4.3.0", "17", 1 << 30, "", Map.of(), null);
    journal.append(entry -> entry.jvm = summary);
    return journal;
  }

  private static void appendLeakingTest(Journal journal, String test, long bytes) {
    Finding leak = Finding.of("cache-leak", "").test(test).identity("a line").bytes(bytes).build();
    journal.append(entry -> entry.opened = test);
    journal.append(entry -> entry.finding = leak);
    journal.append(
        entry -> entry.result = new TestResult(test, "", TestOutcome.PASSED, 1, 1, bytes, bytes));
  }
}
