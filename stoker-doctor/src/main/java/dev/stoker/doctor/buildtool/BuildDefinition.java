package dev.stoker.doctor.buildtool;

import dev.stoker.core.BuildTool;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.LibraryDependency;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TestJvmConfig;
import dev.stoker.doctor.model.TextSpan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The test configuration in one build tool's files. */
public interface BuildDefinition {
  /** Returns at least one configuration. */
  List<TestJvmConfig> findTestJvmConfigs();

  /** Returns the declared dependencies of each module. */
  default List<List<LibraryDependency>> findDependenciesPerModule() {
    return List.of();
  }

  /** Returns the Java feature release that the build selects for its tests, if it selects one. */
  default Optional<TextSpan> findJavaToolchainVersion() {
    return Optional.empty();
  }

  /**
   * @throws dev.stoker.core.UsageException if a build file of {@code tool} is missing or unreadable
   */
  static BuildDefinition read(
      BuildTool tool, ProjectFileReader project, ToolArguments arguments, HostEnvironment host) {
    return switch (tool) {
      case MAVEN -> new MavenBuild(project, arguments, host);
      case GRADLE -> new GradleBuild(project, arguments, host);
      case SBT -> new SbtBuild(project, arguments, host);
      case PYTEST -> new PytestBuild(project, arguments, host);
      case UNKNOWN -> throw new IllegalArgumentException("tool must not be UNKNOWN.");
    };
  }

  /** Returns the tools that have a marker file in the project's root directory. */
  static List<BuildTool> detectTools(ProjectFileReader project) {
    return Stream.of(BuildTool.values())
        .filter(tool -> project.hasAnyFile(listMarkerFiles(tool)))
        .toList();
  }

  private static List<String> listMarkerFiles(BuildTool tool) {
    return switch (tool) {
      case MAVEN -> List.of("pom.xml");
      case GRADLE ->
          List.of("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");
      case SBT -> List.of("build.sbt");
      case PYTEST ->
          Stream.concat(
                  PytestConfig.FILE_NAMES.stream(),
                  Stream.of(
                      "setup.py",
                      "requirements.txt",
                      "conftest.py",
                      "tests/conftest.py",
                      "test/conftest.py"))
              .toList();
      case UNKNOWN -> List.of();
    };
  }
}
