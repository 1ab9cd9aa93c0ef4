package dev.stoker.scan;

import dev.stoker.core.ClasspathResourceReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A directory of source files to scan. */
record SampleProject(Path directory) {
  /** Sample files in which each line with a finding ends with the comment {@code expect KIND}. */
  static final List<String> SAMPLES =
      List.of(
          "caches.py",
          "loops.py",
          "test_sessions.py",
          "Caches.scala",
          "OrdersSuite.scala",
          "OrdersTest.java");

  static final String LEAKING_SOURCE = "def job(spark):\n    spark.range(9).cache()\n";

  static String loadSample(String name) {
    return ClasspathResourceReader.readText(SampleProject.class, name + ".txt");
  }

  static List<String> parseExpectedFindings(String name, String text) {
    List<String> lines = text.lines().toList();
    return IntStream.range(0, lines.size())
        .filter(i -> lines.get(i).contains(" expect "))
        .mapToObj(i -> lines.get(i).replaceAll(".* expect ", "") + " " + name + ":" + (i + 1))
        .toList();
  }

  SampleProject withFile(String name, String text) {
    return withFile(name, text.getBytes(StandardCharsets.UTF_8));
  }

  SampleProject withFile(String name, byte[] bytes) {
    try {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.write(directory.resolve(name), bytes);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  SourceScanner.ScanResult scan(String... paths) {
    return SourceScanner.scanPaths(Stream.of(paths).map(Path::of).toList(), directory);
  }

  /** Scans {@code paths} and formats each finding as {@code KIND FILE:LINE}. */
  List<String> scanKindsAndLocations(String... paths) {
    return scan(paths).findings().stream()
        .map(finding -> finding.kind() + " " + finding.location())
        .toList();
  }
}
