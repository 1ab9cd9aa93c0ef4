package dev.stoker.doctor;

import dev.stoker.core.BuildTool;
import dev.stoker.doctor.buildtool.ToolCommandLine;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TestJvmConfig;
import java.nio.file.Path;
import java.util.List;

/**
 * The test JVMs that a command will start, according to its arguments and the build files.
 *
 * @param jvmCount the number of concurrent test JVMs, at least 1
 * @param isHeapSet whether a heap size that the user set applies to a test JVM of any module
 */
public record TestJvmSummary(BuildTool tool, int jvmCount, boolean isHeapSet) {

  /** Unreadable build files yield the defaults, because the build tool reports their errors. */
  public static TestJvmSummary detect(Path projectDirectory, List<String> command) {
    return detect(
        new ProjectFileReader(projectDirectory), command, HostEnvironment.detectCurrent());
  }

  static TestJvmSummary detect(
      ProjectFileReader project, List<String> command, HostEnvironment host) {
    ToolCommandLine commandLine = ToolCommandLine.parse(command, project);
    List<TestJvmConfig> jvms = commandLine.findTestJvmConfigs(project, host);
    return new TestJvmSummary(
        commandLine.tool(),
        jvms.stream().mapToInt(jvm -> jvm.parallelism().jvmCount()).max().orElse(1),
        jvms.stream().anyMatch(jvm -> jvm.heap().isPresent()));
  }
}
