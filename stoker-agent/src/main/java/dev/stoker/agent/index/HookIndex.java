package dev.stoker.agent.index;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hooks of one jar. Its file has one line for each, with tab-separated fields. */
public final class HookIndex {
  public static final String AGENT_RESOURCE = "dev/stoker/agent/hooks.tsv";
  public static final String SPARK_RESOURCE = "dev/stoker/spark/hooks.tsv";

  /** The agent looks for Spark in a class loader when it loads a class with such a prefix. */
  static final List<String> SPARK_TARGET_PREFIXES =
      List.of("org/apache/spark/", "org/apache/hadoop/", "py4j/");

  private static final String WARM_JVM_PACKAGE = "dev.stoker.agent.warm.";

  private final List<HookSpec> hooks;
  private final Map<String, List<HookSpec>> hooksByTarget = new HashMap<>();

  public HookIndex(List<HookSpec> hooks) {
    this.hooks = hooks;
    for (HookSpec hook : hooks) {
      for (String target : hook.targetClasses()) {
        hooksByTarget.putIfAbsent(target, new ArrayList<>());
        getHooks(target).add(hook);
      }
    }
  }

  /** Reads and closes {@code input}. */
  public static HookIndex read(InputStream input) throws IOException {
    List<HookSpec> hooks = new ArrayList<>();
    try (input) {
      for (String line : new String(input.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
        String[] fields = line.split("\t", -1);
        hooks.add(
            new HookSpec(
                fields[0],
                fields[1],
                fields[2],
                parseList(fields[3]),
                parseList(fields[4]),
                parseList(fields[5]),
                fields[6],
                Boolean.parseBoolean(fields[7]),
                Boolean.parseBoolean(fields[8])));
      }
    }
    return new HookIndex(hooks);
  }

  /** Whether a hook of {@link #SPARK_RESOURCE} can patch the class with this internal name. */
  public static boolean hasSparkTargetPrefix(String internalName) {
    for (String prefix : SPARK_TARGET_PREFIXES) {
      if (internalName.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** The hooks that only a warm JVM applies if {@code isWarmJvmHook}, else all the others. */
  public HookIndex selectHooks(boolean isWarmJvmHook) {
    List<HookSpec> selected = new ArrayList<>();
    for (HookSpec hook : hooks) {
      if (hook.hookClass().startsWith(WARM_JVM_PACKAGE) == isWarmJvmHook) {
        selected.add(hook);
      }
    }
    return new HookIndex(selected);
  }

  public List<HookSpec> getHooks() {
    return hooks;
  }

  /** The hooks that patch the class with this internal name. */
  public List<HookSpec> getHooks(String internalName) {
    return hooksByTarget.getOrDefault(internalName, List.of());
  }

  /** The text that {@link #read} parses. */
  String serialize() {
    List<String> lines = new ArrayList<>();
    for (HookSpec hook : hooks) {
      lines.add(
          String.join(
              "\t",
              hook.featureClass(),
              hook.hookClass(),
              hook.hookMethod(),
              String.join(",", hook.targetClasses()),
              String.join(",", hook.beforeMethods()),
              String.join(",", hook.afterMethods()),
              hook.descriptorPattern(),
              String.valueOf(hook.optional()),
              String.valueOf(hook.alwaysEnabled())));
    }
    return String.join("\n", lines) + "\n";
  }

  private static List<String> parseList(String field) {
    return field.isEmpty() ? List.of() : List.of(field.split(",", -1));
  }
}
