package dev.stoker.triage;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.triage.input.InputLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BadInputTest {
  @TempDir Path directory;

  @Test
  void reportsEachInvalidFileAndReadsTheOthers() throws IOException {
    byte[] random = new byte[4096];
    new Random(1).nextBytes(random);
    Files.write(directory.resolve("binary.log"), random);
    Files.write(directory.resolve("empty.log"), new byte[0]);
    Files.copy(Recordings.DIRECTORY.resolve("pytest-broadcast.log"), directory.resolve("good.log"));
    Files.writeString(directory.resolve("pom.xml"), "<?xml version=\"1.0\"?><project/>");
    Files.writeString(directory.resolve("wide.log"), "BUILD FAILURE", UTF_16);
    Triage triage = new Triage();
    triage.readPath(directory.resolve("missing.log"));
    triage.readPath(directory);
    triage.readPath(directory.resolve("pom.xml"));
    triage.readPath(Files.createDirectory(directory.resolve("nothing")));

    assertThat(triage.computeFindings()).extracting(Finding::kind).containsExactly("broadcast-oom");
    assertThat(triage.getInputErrors())
        .map(inputError -> inputError.substring(directory.toString().length() + 1))
        .containsExactly(
            "missing.log does not exist.",
            "binary.log is binary, not a log or a test report.",
            "empty.log is empty.",
            "wide.log is UTF-16; save it as UTF-8.",
            "pom.xml is XML, but not a JUnit report.",
            "nothing contains no logs or test reports.");
  }

  @Test
  void findsFilesWithUpperCaseExtensions() throws IOException {
    Files.copy(Recordings.DIRECTORY.resolve("pytest-cascade.xml"), directory.resolve("RUN.XML"));
    Triage triage = new Triage();
    triage.readPath(directory);

    assertThat(triage.computeFindings()).extracting(Finding::kind).containsExactly("jvm-died");
  }

  @Test
  void analyzesTruncatedInputUpToTheError() throws IOException {
    byte[] xml = Recordings.readText("pytest-cascade.xml").getBytes(UTF_8);
    Triage report = Recordings.readBytes(Arrays.copyOf(xml, xml.length / 2));
    assertThat(report.computeFindings().get(0).kind()).isEqualTo("jvm-died");
    assertThat(report.getInputErrors())
        .singleElement()
        .asString()
        .contains("is truncated or malformed at line");

    byte[] compressed =
        Recordings.compressGzip(Recordings.readText("pytest-many.log").getBytes(UTF_8));
    Triage log = Recordings.readBytes(Arrays.copyOf(compressed, compressed.length - 200));
    assertThat(log.computeFindings().get(0).kind()).isEqualTo("max-result-size");
    assertThat(log.getInputErrors()).containsExactly("input is truncated.");
  }

  @Test
  void rejectsDoctypeWithoutLoadingEntities() throws IOException {
    Path file = Files.writeString(directory.resolve("private"), "not for reports");
    String xml =
        "<?xml version='1.0'?><!DOCTYPE testsuite [<!ENTITY e SYSTEM '"
            + file.toUri()
            + "'>]><testsuite><testcase name='a'><failure>&e;</failure></testcase></testsuite>";
    Triage triage = Recordings.readBytes(xml.getBytes(UTF_8));
    assertThat(triage.computeFindings()).isEmpty();
    assertThat(triage.getInputErrors()).singleElement().asString().contains("DOCTYPE");
  }

  @Test
  void rejectsXmlAboveDepthOrTagSizeLimit() {
    assertThat(getOnlyInputError("<testsuite>".repeat(InputLimits.MAX_XML_DEPTH + 1)))
        .contains("depth");
    assertThat(getOnlyInputError("<testsuite name='" + "x".repeat(9 << 20) + "'/>"))
        .contains("tag longer than the limit of 8 MB");
  }

  @Test
  void streamsXmlTextLargerThanTagSizeLimit() {
    String output =
        "INFO a line of output\n".repeat(450_000) + "java.lang.OutOfMemoryError: Java heap space";
    String xml =
        Recordings.readText("pytest-cascade.xml")
            .replaceFirst(
                "</failure>", "</failure><system-err><![CDATA[" + output + "]]></system-err>");
    assertThat(Recordings.triageText(xml)).extracting(Finding::kind).containsExactly("heap-space");
  }

  @Test
  void rejectsGzipAboveCompressionRatioLimit() throws IOException {
    byte[] member = Recordings.compressGzip("x".repeat(1 << 20).getBytes(UTF_8));
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    for (int i = 0; i < 200; i++) {
      compressed.write(member);
    }
    assertThat(Recordings.readBytes(compressed.toByteArray()).getInputErrors())
        .singleElement()
        .asString()
        .contains("500 times its size");
  }

  @Test
  void truncatesLongLineAndRejectsLineAboveLimit() throws IOException {
    Triage triage = new Triage();
    byte[] megabyte = "x".repeat(1 << 20).getBytes(UTF_8);
    try (OutputStream sink = triage.openLogSink("output")) {
      sink.write(megabyte);
      sink.write(megabyte);
      sink.write(("\n" + Recordings.readText("pytest-broadcast.log")).getBytes(UTF_8));
      assertThat(triage.getInputErrors()).isEmpty();
      for (int i = 0; i < 300; i++) {
        sink.write(megabyte);
      }
    }
    assertThat(triage.computeFindings()).extracting(Finding::kind).containsExactly("broadcast-oom");
    assertThat(triage.getInputErrors())
        .containsExactly("output has a line longer than the limit of 256 MB.");
  }

  @Test
  void duplicateInvocationsDoNotCountTowardsFailureLimit() {
    StringBuilder log = new StringBuilder();
    for (int i = 0; i <= InputLimits.MAX_FAILURES; i++) {
      log.append("ATest > case").append(i).append("() FAILED\n");
    }
    assertThat(getOnlyInputError(log.toString()))
        .contains("more failed tests than the limit of 20000");
    assertThat(
            Recordings.triageText(
                "ATest > one() FAILED\nBUILD FAILED\n".repeat(InputLimits.MAX_FAILURES + 1)))
        .hasSize(1);
  }

  @Test
  void excerptNeverExposesPartialCredential() {
    for (int padding = 340; padding < 400; padding++) {
      String line =
          "No space left on device "
              + "x".repeat(padding)
              + " s3://app:hunter2hunter2@bucket \u0007";
      assertThat(Recordings.triageText(line))
          .singleElement()
          .asString()
          .doesNotContain("hun", "\u0007");
    }
  }

  private static String getOnlyInputError(String input) {
    Triage triage = Recordings.readBytes(input.getBytes(UTF_8));
    assertThat(triage.getInputErrors()).hasSize(1);
    return triage.getInputErrors().get(0);
  }
}
