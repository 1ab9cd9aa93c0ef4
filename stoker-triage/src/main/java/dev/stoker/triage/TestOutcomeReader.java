package dev.stoker.triage;

import dev.stoker.core.TestOutcome;
import dev.stoker.triage.input.DecompressedInput;
import dev.stoker.triage.input.InputRejectedException;
import dev.stoker.triage.model.TestName;
import dev.stoker.triage.parser.JunitXmlParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the outcome of each test from JUnit XML reports. */
public final class TestOutcomeReader {
  /** The identity hash in a parameter's default {@code toString}, which differs between runs. */
  private static final Pattern IDENTITY_HASH = Pattern.compile("(?<=@)[0-9a-f]{5,8}\\b");

  private TestOutcomeReader() {}

  /**
   * Maps each test's name to its outcome. XML that is not a test report is ignored, and a truncated
   * report is read up to the error.
   */
  public static Map<String, TestOutcome> readOutcomes(Collection<Path> files) throws IOException {
    OutcomeCollector collector = new OutcomeCollector();
    for (Path file : files) {
      try (InputStream stream = Files.newInputStream(file)) {
        JunitXmlParser.parseOutcomes(
            file.toString(), DecompressedInput.open(stream).content(), collector);
      } catch (InputRejectedException ignored) {
        // The report's remaining tests are absent from the result.
      }
    }
    return collector.outcomesByTest;
  }

  private static final class OutcomeCollector implements JunitXmlParser.OutcomeListener {
    private final Map<String, TestOutcome> outcomesByTest = new LinkedHashMap<>();
    private final Map<String, Integer> occurrencesByName = new HashMap<>();
    private String currentTest = "";

    @Override
    public void onTestCase(TestName test) {
      String name = IDENTITY_HASH.matcher(test.displayName()).replaceAll("");
      int occurrence = occurrencesByName.merge(name, 1, Integer::sum);
      currentTest = occurrence == 1 ? name : name + " #" + occurrence;
      outcomesByTest.put(currentTest, TestOutcome.PASSED);
    }

    @Override
    public void onFailed() {
      outcomesByTest.replace(currentTest, TestOutcome.FAILED);
    }

    @Override
    public void onSkipped() {
      outcomesByTest.replace(currentTest, TestOutcome.SKIPPED);
    }
  }
}
