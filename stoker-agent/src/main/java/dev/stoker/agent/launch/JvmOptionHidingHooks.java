package dev.stoker.agent.launch;

import dev.stoker.agent.archive.ClassArchiveJvmOptions;
import dev.stoker.agent.command.JavaAgentOption;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.RunDirectory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Hides Stoker's JVM options from {@code RuntimeMXBean.getInputArguments()}. A test that copies
 * them to a child JVM would give it the agent, and this JVM's class path and class list.
 */
final class JvmOptionHidingHooks {
  private static final List<String> PROPERTY_PREFIXES =
      List.of(
          "-D" + RunDirectory.HEAP_REASON + "=",
          "-D" + RunDirectory.STOCK_HEAP + "=",
          "-D" + RunDirectory.STOCK_STACK + "=",
          "-D" + ForkedJvmRelauncher.SUPERVISOR_PID_PROPERTY + "=");

  private JvmOptionHidingHooks() {}

  @Hook(type = "sun.management.RuntimeImpl", after = "getInputArguments")
  static void hideStokerOptions(Call call) {
    if (call.result() instanceof List<?> actual) {
      List<String> options = new ArrayList<>();
      for (Object option : actual) {
        options.add((String) option);
      }
      call.setResult(withoutStokerOptions(options));
    }
  }

  private static List<String> withoutStokerOptions(List<String> options) {
    List<String> userOptions = new ArrayList<>();
    for (String option : ClassArchiveJvmOptions.removeFrom(options)) {
      if (!JavaAgentOption.matches(option)
          && PROPERTY_PREFIXES.stream().noneMatch(option::startsWith)) {
        userOptions.add(option);
      }
    }
    return Collections.unmodifiableList(userOptions);
  }
}
