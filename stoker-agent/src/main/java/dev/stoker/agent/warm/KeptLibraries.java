package dev.stoker.agent.warm;

import dev.stoker.agent.command.PartitionedClassPath;
import dev.stoker.core.ClasspathResourceReader;
import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Selects the jars whose classes stay loaded. Every other class is loaded again for each run. */
final class KeptLibraries {
  private static final String VERSION = "(_[23][.0-9]*)?-v?[0-9].*\\.jar";

  /** The test jars of Spark and Hadoop depend on test frameworks, which are not kept. */
  private static final Pattern TEST_JAR = Pattern.compile(".*-tests?\\.jar");

  private static final Pattern RELEASE_PREFIX = Pattern.compile("\\AMETA-INF/versions/\\d+/");

  private final Set<File> jars = new HashSet<>();
  private final Set<String> packages = new HashSet<>();

  KeptLibraries(List<File> libraries) throws IOException {
    Predicate<String> isKept = readFileNamePredicate();
    for (File jar : libraries) {
      if (isKept.test(jar.getName())) {
        jars.add(jar);
        for (String entry : listJarFiles(jar)) {
          if (entry.endsWith(".class")) {
            packages.add(getPackage(entry));
          }
        }
      }
    }
  }

  static Predicate<String> readFileNamePredicate() {
    String names =
        ClasspathResourceReader.readText(KeptLibraries.class, "kept-libraries.txt")
            .lines()
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .collect(Collectors.joining("|"));
    return Pattern.compile("(" + names + ")" + VERSION)
        .asMatchPredicate()
        .and(TEST_JAR.asMatchPredicate().negate());
  }

  /** Lists the files of a multi-release jar under the names by which they are loaded. */
  static List<String> listJarFiles(File jar) throws IOException {
    return PartitionedClassPath.listJarEntries(jar).stream()
        .map(entry -> RELEASE_PREFIX.matcher(entry).replaceFirst(""))
        .toList();
  }

  /** The package of an internal name or a class file's path, with slashes. */
  static String getPackage(String internalName) {
    return internalName.substring(0, Math.max(0, internalName.lastIndexOf('/')));
  }

  boolean containsJar(File entry) {
    return jars.contains(entry);
  }

  boolean containsPackage(String packageName) {
    return packages.contains(packageName);
  }
}
