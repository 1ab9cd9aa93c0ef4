package dev.stoker.cli;

import dev.stoker.core.UsageException;
import dev.stoker.scan.SourceScanner;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code stoker scan}. */
@Command(
    name = "scan",
    description = "Finds cache and session errors in Java, Scala and Python source.")
final class ScanCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Source files, and directories to search. Git-ignored files are skipped.")
  private List<Path> paths = List.of();

  @Mixin private FindingOutputOptions output = new FindingOutputOptions();

  @Spec private CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() {
    SourceScanner.ScanResult result = SourceScanner.scanPaths(paths, Path.of(""));
    if (result.fileCount() == 0 && result.inputErrors().isEmpty()) {
      throw new UsageException("Found no .java, .scala or .py file to scan in " + paths + ".");
    }
    return output.printFindingsAndGetExitStatus(
        spec.commandLine(), result.findings(), result.warnings(), result.inputErrors());
  }
}
