package dev.stoker.doctor.buildtool;

import dev.stoker.core.BuildTool;
import dev.stoker.core.UsageException;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TestJvmConfig;
import dev.stoker.doctor.model.TextSpan;
import java.util.List;
import java.util.Optional;

/** The build tool that a test command runs, and the arguments that it passes to that tool. */
public record ToolCommandLine(BuildTool tool, ToolArguments arguments) {

  /** If {@code command} names no tool, as in {@code make test}, uses the project's only tool. */
  public static ToolCommandLine parse(List<String> command, ProjectFileReader project) {
    List<TextSpan> tokens =
        command.stream().map(token -> TextSpan.ofNonFileText("the command", token)).toList();
    return findToolInTokens(tokens)
        // The tool can be inside one argument, as in: bash -c "mvn test"
        .or(() -> findToolInTokens(ToolArguments.tokenize(tokens).tokens()))
        .orElseGet(
            () -> {
              List<BuildTool> tools = BuildDefinition.detectTools(project);
              return new ToolCommandLine(
                  tools.size() == 1 ? tools.get(0) : BuildTool.UNKNOWN, ToolArguments.NONE);
            });
  }

  /** Returns an empty list if the tool is unknown or its build files are unreadable. */
  public List<TestJvmConfig> findTestJvmConfigs(ProjectFileReader project, HostEnvironment host) {
    if (tool == BuildTool.UNKNOWN) {
      return List.of();
    }
    try {
      return BuildDefinition.read(tool, project, arguments, host).findTestJvmConfigs();
    } catch (UsageException unreadable) {
      return List.of();
    }
  }

  private static Optional<ToolCommandLine> findToolInTokens(List<TextSpan> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      BuildTool tool = BuildTool.ofExecutable(tokens.get(i).getText());
      if (tool != BuildTool.UNKNOWN) {
        return Optional.of(
            new ToolCommandLine(tool, new ToolArguments(tokens.subList(i + 1, tokens.size()))));
      }
    }
    return Optional.empty();
  }
}
