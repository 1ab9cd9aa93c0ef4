package dev.stoker.agent.index;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The build step that writes the {@link HookIndex} of a module. An invalid hook fails it. */
public final class HookIndexGenerator {
  private HookIndexGenerator() {}

  /** Arguments: the module's class directory, and {@code agent} or {@code spark}. */
  public static void main(String[] args) throws IOException {
    Path classDirectory = Path.of(args[0]);
    boolean forSpark = args[1].equals("spark");
    List<HookSpec> hooks = new ArrayList<>();
    try (Stream<Path> files = Files.walk(classDirectory)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).sorted().toList()) {
        hooks.addAll(HookScanner.scan(Files.readAllBytes(file)));
      }
    }
    for (HookSpec hook : hooks) {
      validatePartOfFeatureReference(hook, hooks);
      if (forSpark) {
        validateTargetClassPrefixes(hook);
      }
    }
    Path output =
        classDirectory.resolve(forSpark ? HookIndex.SPARK_RESOURCE : HookIndex.AGENT_RESOURCE);
    Files.createDirectories(output.resolveSibling(""));
    Files.writeString(output, new HookIndex(hooks).serialize());
  }

  private static void validatePartOfFeatureReference(HookSpec hook, List<HookSpec> allHooks) {
    String feature = hook.featureClass();
    if (allHooks.stream()
        .noneMatch(
            other -> other.hookClass().equals(feature) && other.featureClass().equals(feature))) {
      throw new IllegalArgumentException(
          "@PartOfFeature of %s names %s, which declares no hook or is part of another feature."
              .formatted(hook.hookClass(), feature));
    }
  }

  private static void validateTargetClassPrefixes(HookSpec hook) {
    for (String target : hook.targetClasses()) {
      if (!HookIndex.hasSparkTargetPrefix(target)) {
        throw new IllegalArgumentException(
            "@Hook %s patches %s, which starts with none of HookIndex.SPARK_TARGET_PREFIXES: %s"
                .formatted(hook.displayName(), target, HookIndex.SPARK_TARGET_PREFIXES));
      }
    }
  }
}
