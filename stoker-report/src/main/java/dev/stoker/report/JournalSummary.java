package dev.stoker.report;

import dev.stoker.core.Bytes;
import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import dev.stoker.core.Journal;
import dev.stoker.core.JournalEntry;
import dev.stoker.core.JvmSummary;
import dev.stoker.core.KindIds;
import dev.stoker.core.TestResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state of one JVM after all entries of its journal. */
final class JournalSummary {
  private static final int MAX_HISTORY_LINES = 5;

  final String id;
  final Map<String, String> settings = new HashMap<>();
  final Map<String, Finding> findings = new LinkedHashMap<>();
  final List<TestResult> tests = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  final List<String> openScopes = new ArrayList<>();
  final Set<String> createdObjectNames = new HashSet<>();
  final List<JournalEntry.LaterFailure> laterFailures = new ArrayList<>();
  boolean hasClosedScope;
  @Nullable JvmSummary jvm;
  @Nullable Finding crashCause;
  JournalEntry.@Nullable Exit exit;

  JournalSummary(Journal journal) throws IOException {
    id = journal.id();
    for (JournalEntry entry : journal.read()) {
      ifPresent(entry.jvm, value -> jvm = value);
      ifPresent(entry.settings, settings::putAll);
      ifPresent(entry.opened, openScopes::add);
      ifPresent(entry.closed, name -> hasClosedScope = true);
      ifPresent(entry.closed, openScopes::remove);
      ifPresent(entry.result, this::addTestResult);
      ifPresent(entry.finding, this::addFinding);
      ifPresent(entry.note, notes::add);
      ifPresent(entry.made, name -> createdObjectNames.add(name.toLowerCase(Locale.ROOT)));
      ifPresent(entry.lastWords, value -> crashCause = value);
      ifPresent(entry.exit, value -> exit = value);
      ifPresent(entry.laterFailure, laterFailures::add);
      ifPresent(entry.workerNeeded, this::addWorkerSetupFinding);
    }
  }

  /** Evidence for a crash: the largest leaks so far, and the heap after the last tests. */
  List<Evidence> getLeakAndHeapEvidence() {
    List<Evidence> history = new ArrayList<>();
    findings.values().stream()
        .filter(finding -> finding.kind().equals(KindIds.CACHE_LEAK) && finding.bytes() > 0)
        .sorted(Comparator.comparingLong(leak -> -leak.bytes()))
        .limit(MAX_HISTORY_LINES)
        .map(leak -> "Leaked earlier: " + Bytes.formatSize(leak.bytes()) + " at " + leak.location())
        .forEach(line -> history.add(Evidence.of(line)));
    tests.stream()
        .skip(Math.max(0, tests.size() - MAX_HISTORY_LINES))
        .map(test -> "Heap after " + test.name() + ": " + Bytes.formatSize(test.heapBytes()))
        .forEach(line -> history.add(Evidence.of(line)));
    return history;
  }

  @Nullable String getInnermostOpenScopeName() {
    return openScopes.isEmpty() ? null : openScopes.get(openScopes.size() - 1);
  }

  private void addWorkerSetupFinding(String requirement) {
    Finding.Builder finding =
        Finding.of(KindIds.PYTHON_WORKER_SETUP, "A Python worker needed " + requirement + ".");
    Finding built = finding.test(getInnermostOpenScopeName()).identity(requirement).build();
    findings.putIfAbsent(built.fingerprint(), built);
  }

  private void addTestResult(TestResult test) {
    openScopes.remove(test.name());
    tests.add(test);
    crashCause = null;
  }

  private void addFinding(Finding finding) {
    Finding withHistory =
        finding.kind().equals(KindIds.HEAP_SPACE)
            ? finding.withEvidence(getLeakAndHeapEvidence())
            : finding;
    findings.merge(withHistory.fingerprint(), withHistory, Finding::mergeWith);
  }

  private static <T> void ifPresent(@Nullable T value, Consumer<T> action) {
    if (value != null) {
      action.accept(value);
    }
  }
}
