package dev.stoker.cli;

import dev.stoker.doctor.Doctor;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description = {
      "Checks a project and this machine before a run.",
      "Reads a Maven, Gradle, sbt or pytest project for its heap, workers, versions and cleanup,"
          + " and runs none of its code. Exits with 1 if it finds anything."
    })
final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private FindingOutputOptions output = new FindingOutputOptions();

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The project's root directory. The default is the current directory.")
  private Path directory = Path.of("");

  @Override
  public Integer call() {
    Doctor.CheckResult result = Doctor.checkProject(directory);
    return output.printFindingsAndGetExitStatus(
        spec.commandLine(), result.findings(), result.notes(), List.of());
  }
}
