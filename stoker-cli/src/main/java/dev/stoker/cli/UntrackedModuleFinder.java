package dev.stoker.cli;

import dev.stoker.core.RunDirectory;
import dev.stoker.core.TestResult;
import dev.stoker.report.MergedRunJournals;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Finds the modules of a build whose Spark tests ran without being tracked. Such a module may have
 * written no journal, so the evidence is the build tool's own JUnit XML.
 */
final class UntrackedModuleFinder {
  private static final Set<String> OUTPUT_DIRECTORIES = Set.of("target", "build");

  private UntrackedModuleFinder() {}

  /** Whether any of {@code xmlFiles} is named as Surefire, Gradle and sbt name a test report. */
  static boolean hasTestReport(List<Path> xmlFiles) {
    return xmlFiles.stream().anyMatch(file -> file.toFile().getName().startsWith("TEST-"));
  }

  static void markUntrackedModules(MergedRunJournals result, Path projectRoot, List<Path> xmlFiles)
      throws IOException {
    List<TestResult> trackedTests =
        result.report().tests().stream().filter(test -> !test.jvm().isEmpty()).toList();
    result.markIncompleteForUntrackedModules(
        find(projectRoot, xmlFiles, trackedTests, result.hasUntrackedJvm()));
  }

  /**
   * Returns the modules' directories, relative to {@code projectRoot}.
   *
   * @param hasUntrackedJvm whether a JVM of the run started Spark and opened no scope
   */
  static List<String> find(
      Path projectRoot, List<Path> xmlFiles, List<TestResult> trackedTests, boolean hasUntrackedJvm)
      throws IOException {
    Map<String, List<Path>> filesByModule = new TreeMap<>();
    for (Path file : xmlFiles) {
      String module = getModuleDirectoryOfReport(projectRoot.toRealPath().relativize(file));
      filesByModule.computeIfAbsent(module, unused -> new ArrayList<>()).add(file);
    }
    List<String> untracked = new ArrayList<>();
    if (filesByModule.size() > 1) {
      filesByModule.forEach(
          (module, files) -> {
            if (new ModuleReports(files).isUntracked(trackedTests, hasUntrackedJvm)) {
              untracked.add(module);
            }
          });
    }
    return untracked;
  }

  private static String getModuleDirectoryOfReport(Path relativeFile) {
    int depth = relativeFile.getNameCount() - 1;
    while (depth > 0 && !OUTPUT_DIRECTORIES.contains(relativeFile.getName(depth).toString())) {
      depth--;
    }
    return depth == 0 ? "." : relativeFile.subpath(0, depth).toString();
  }

  /** What one module's JUnit XML says about its tests and their JVM. */
  private static final class ModuleReports {
    private final Set<String> testClasses = new HashSet<>();
    private final Set<String> systemProperties = new HashSet<>();
    private int executedTestCount;
    private boolean hasSparkOnClassPath;
    private boolean hasSparkLog;

    ModuleReports(List<Path> files) {
      XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
      factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
      for (Path file : files) {
        try (InputStream input = Files.newInputStream(file)) {
          read(factory.createXMLStreamReader(input));
        } catch (IOException | XMLStreamException truncated) {
          // What was read before the error still counts.
        }
      }
    }

    /** A module that never uses Spark has nothing to track. */
    boolean isUntracked(List<TestResult> trackedTests, boolean hasUntrackedJvm) {
      boolean lacksAgent =
          hasSparkOnClassPath && !systemProperties.contains(RunDirectory.PATH_PROPERTY);
      // Only Surefire's properties are certain to be those of the test JVM.
      boolean mayUseSpark =
          hasSparkLog
              || systemProperties.contains(RunDirectory.SPARK_STARTED)
              || (hasUntrackedJvm && !systemProperties.contains("surefire.test.class.path"));
      return executedTestCount > 0
          && (lacksAgent
              || (mayUseSpark && trackedTests.stream().noneMatch(this::isTestInModuleClasses)));
    }

    private boolean isTestInModuleClasses(TestResult test) {
      return testClasses.stream().anyMatch(testClass -> test.name().startsWith(testClass));
    }

    private void read(XMLStreamReader xml) throws XMLStreamException {
      xml.nextTag();
      if (!xml.getLocalName().startsWith("testsuite")) {
        return;
      }
      // With @DisplayName, only the suite's name may be that of the class.
      addTestClass(getAttribute(xml, "name"));
      while (xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          readElement(xml);
        } else if (event == XMLStreamConstants.CHARACTERS) {
          hasSparkLog |= xml.getText().contains("Running Spark version");
        }
      }
    }

    private void readElement(XMLStreamReader xml) {
      switch (xml.getLocalName()) {
        case "testcase" -> {
          executedTestCount++;
          addTestClass(getAttribute(xml, "classname"));
        }
        case "skipped" -> executedTestCount--;
        case "property" -> {
          String name = getAttribute(xml, "name");
          systemProperties.add(name);
          hasSparkOnClassPath |=
              name.endsWith("class.path") && getAttribute(xml, "value").contains("spark-core_");
        }
        default -> {}
      }
    }

    private void addTestClass(String name) {
      if (!name.isEmpty()) {
        testClasses.add(name);
      }
    }

    private static String getAttribute(XMLStreamReader xml, String name) {
      return Objects.toString(xml.getAttributeValue(null, name), "");
    }
  }
}
