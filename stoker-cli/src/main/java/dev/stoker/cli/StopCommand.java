package dev.stoker.cli;

import dev.stoker.core.Processes;
import dev.stoker.core.WarmJvmStateFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "stop", description = "Stops the JVMs that --keep-warm has kept.")
final class StopCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    List<ProcessHandle> jvms = new ArrayList<>();
    for (WarmJvmStateFile file : WarmJvmStateFile.listAll()) {
      ProcessHandle.of(file.readPid()).filter(Processes::isRunning).ifPresent(jvms::add);
      file.delete();
    }
    boolean terminated = TestProcess.awaitTermination(jvms, Duration.ofSeconds(10));
    System.out.println(
        jvms.isEmpty()
            ? "stoker: No warm JVM is running."
            : terminated
                ? "stoker: Stopped."
                : "stoker: A warm JVM is in use, and will exit after its current run.");
    return 0;
  }
}
