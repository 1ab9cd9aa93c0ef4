package dev.stoker.cli;

import dev.stoker.core.Finding;
import dev.stoker.triage.Triage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "triage",
    description = "Finds the root causes of failures in a CI log or JUnit XML.")
final class TriageCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private FindingOutputOptions output = new FindingOutputOptions();

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description =
          "A log, a JUnit XML report, a gzip file or directory of those, or - for standard input.")
  private List<Path> inputs = new ArrayList<>();

  @Override
  public Integer call() {
    Triage triage = new Triage();
    for (Path input : inputs) {
      if (input.toString().equals("-")) {
        triage.readStream("stdin", System.in);
      } else {
        triage.readPath(input);
      }
    }
    List<Finding> findings = triage.computeFindings();
    return output.printFindingsAndGetExitStatus(
        spec.commandLine(), findings, triage.getInputErrors());
  }
}
