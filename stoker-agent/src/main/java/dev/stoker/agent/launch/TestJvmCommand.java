package dev.stoker.agent.launch;

import dev.stoker.agent.archive.ClassArchiveJvmOptions;
import dev.stoker.agent.command.JavaCommand;
import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.core.RunDirectory;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.core.memory.HeapSizeDecision;
import dev.stoker.core.memory.MemoryLimit;
import java.util.ArrayList;
import java.util.List;

/** The command line of a JVM that is about to run Spark tests, and the options that Stoker adds. */
final class TestJvmCommand {
  private final RunDirectory run;
  private final Settings settings;
  private final BuildTool tool;
  private final List<String> command;
  private final List<String> addedOptions = new ArrayList<>();

  TestJvmCommand(RunDirectory run, Settings settings, BuildTool tool, List<String> command) {
    this.run = run;
    this.settings = settings;
    this.tool = tool;
    this.command = new ArrayList<>(command);
  }

  /** For a JVM whose heap the user did not set. Its default heap is {@code stockHeapBytes}. */
  void addHeapSizeOptions(long stockHeapBytes) {
    if (!settings.isEnabled(Setting.SIZE_HEAP)) {
      return;
    }
    HeapSizeDecision plan =
        HeapSizeDecision.choose(
            MemoryLimit.ofThisMachine(), run.getWorkerCount(settings), stockHeapBytes, tool);
    addedOptions.add("-D" + RunDirectory.HEAP_REASON + "=" + plan.reason());
    if (plan.bytes() > stockHeapBytes) {
      command
          .subList(0, JavaCommand.findMainClassArgumentIndex(command))
          .removeIf(option -> option.startsWith("-Xmx"));
      addedOptions.add("-Xmx" + Bytes.formatForJvm(plan.bytes()));
      addedOptions.add("-D" + RunDirectory.STOCK_HEAP + "=" + stockHeapBytes);
    }
  }

  void addOption(String option) {
    addedOptions.add(option);
  }

  /** Stoker's options come first, so that the user's override them. */
  List<String> build() {
    List<String> result = new ArrayList<>(command);
    // These options are specific to HotSpot.
    if (System.getProperty("java.vm.name").endsWith("Server VM")) {
      JavaCommand userCommand =
          tool == BuildTool.PYTEST ? JavaCommand.parse(command) : JavaCommand.ofCurrentJvm(command);
      if (settings.isEnabled(Setting.ARCHIVE)) {
        result =
            new ArrayList<>(new ClassArchiveJvmOptions(run, settings, userCommand).addToCommand());
      }
      if (settings.isEnabled(Setting.JIT)
          && !userCommand.mayContainOption("-Xss", "ThreadStackSize", "Tier", "-Xint")) {
        // fast.jit leaves code with C1's frames, which are over twice as large as C2's.
        int stockMegabytes = System.getProperty("os.arch").equals("aarch64") ? 2 : 1;
        result.add(1, "-Xss" + 3 * stockMegabytes + "m");
        result.add(1, "-D" + RunDirectory.STOCK_STACK + "=" + stockMegabytes * Bytes.MB);
      }
    }
    result.addAll(1, addedOptions);
    return result;
  }
}
