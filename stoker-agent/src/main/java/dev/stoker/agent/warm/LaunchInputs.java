package dev.stoker.agent.warm;

import dev.stoker.agent.command.PartitionedClassPath;
import dev.stoker.core.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM or Spark reads only once. A warm JVM serves only forks whose inputs equal its own. */
final class LaunchInputs {
  private static final Pattern VARIABLE_READ_ONCE =
      Pattern.compile("(SPARK|HADOOP|HIVE|DELTA|ARROW|LC|LD|DYLD)_.*|LANG|TZ|TMPDIR|HOME|USER");

  private LaunchInputs() {}

  /** Maps a description of each input to its value. */
  static Map<String, String> collect(
      List<String> jvmOptions,
      PartitionedClassPath classPath,
      Settings settings,
      List<Path> stokerJars)
      throws IOException {
    Map<String, String> inputs = new LinkedHashMap<>();
    inputs.put("the JVM options", jvmOptions.toString());
    inputs.put("Stoker's options", new TreeMap<>(settings.getExplicitValues()).toString());
    inputs.put("the libraries on the class path", PartitionedClassPath.join(classPath.libraries()));
    // A directory that was deleted and created again is not the JVM's working directory.
    inputs.put("the working directory", Files.getAttribute(Path.of("."), "unix:ino").toString());
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      if (VARIABLE_READ_ONCE.matcher(variable.getKey()).matches()) {
        inputs.put("$" + variable.getKey(), variable.getValue());
      }
    }
    List<Path> files = new ArrayList<>(stokerJars);
    files.add(Path.of(System.getProperty("java.home"), "lib", "modules"));
    for (File jar : classPath.libraries()) {
      files.add(jar.toPath());
    }
    for (Path file : files) {
      // Unlike the modification time, these change when a build preserves timestamps.
      Map<String, Object> stamp = Files.readAttributes(file, "unix:ctime,ino,size");
      inputs.put(file.toString(), new TreeMap<>(stamp).toString());
    }
    return inputs;
  }

  /** Returns the description of the first input that differs. */
  static Optional<String> findChangedInput(
      Map<String, String> previous, Map<String, String> current) {
    return Stream.concat(current.keySet().stream(), previous.keySet().stream())
        .filter(name -> !Objects.equals(previous.get(name), current.get(name)))
        .findFirst();
  }
}
