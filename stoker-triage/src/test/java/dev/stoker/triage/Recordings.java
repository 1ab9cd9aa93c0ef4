package dev.stoker.triage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;

/** Reads and triages the recorded output of real test runs. */
public final class Recordings {
  static final Path DIRECTORY = Path.of("src/test/resources/recordings");

  private Recordings() {}

  static String readText(String name) {
    try {
      return Files.readString(DIRECTORY.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Maps each input in expected-findings.txt to its rows. */
  public static Map<String, List<String>> readExpectedRows() {
    Map<String, List<String>> rowsByInput = new LinkedHashMap<>();
    List<String> currentRows = null;
    for (String line : readText("../expected-findings.txt").lines().toList()) {
      if (line.startsWith(" ")) {
        currentRows.add(line.strip());
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        currentRows = new ArrayList<>();
        rowsByInput.put(line, currentRows);
      }
    }
    return rowsByInput;
  }

  static List<String> listLogNames() {
    return readExpectedRows().keySet().stream().filter(name -> name.matches("\\S+\\.log")).toList();
  }

  static List<Finding> triageFiles(String... names) {
    Triage triage = new Triage();
    for (String name : names) {
      triage.readPath(DIRECTORY.resolve(name));
    }
    return getFindingsWithoutErrors(triage);
  }

  static List<Finding> triageText(String text) {
    return getFindingsWithoutErrors(readBytes(text.getBytes(UTF_8)));
  }

  static Triage readBytes(byte[] bytes) {
    Triage triage = new Triage();
    triage.readStream("input", new ByteArrayInputStream(bytes));
    return triage;
  }

  private static List<Finding> getFindingsWithoutErrors(Triage triage) {
    List<Finding> findings = triage.computeFindings();
    assertThat(triage.getInputErrors()).isEmpty();
    return findings;
  }

  /** Formats each finding as a row of expected-findings.txt. */
  static List<String> formatRows(List<Finding> findings) {
    return findings.stream()
        .map(
            finding ->
                String.join(
                    " | ",
                    finding.kind(),
                    Objects.toString(finding.test(), "-"),
                    Objects.toString(finding.location(), "-"),
                    String.valueOf(finding.collateral().size())))
        .toList();
  }

  static byte[] compressGzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
      out.write(bytes);
    }
    return compressed.toByteArray();
  }
}
