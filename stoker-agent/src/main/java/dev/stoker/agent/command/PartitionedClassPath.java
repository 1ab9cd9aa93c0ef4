package dev.stoker.agent.command;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * A class path, partitioned into library jars, which do not change between runs, and the rest.
 *
 * @param entries both parts, in their original order
 */
public record PartitionedClassPath(
    List<File> entries, List<File> libraries, List<File> projectEntries) {
  public static PartitionedClassPath parse(String entries) {
    List<File> files = new ArrayList<>();
    for (String entry : entries.split(File.pathSeparator, -1)) {
      files.add(new File(entry));
    }
    return partition(files);
  }

  /** The class path in the manifest of a jar that holds nothing else, such as Surefire's. */
  public static PartitionedClassPath parseManifest(File jar, String urls) {
    List<File> files = new ArrayList<>(List.of(jar));
    for (String url : urls.strip().split(" +", -1)) {
      files.add(new File(jar.toURI().resolve(URI.create(url))));
    }
    return partition(files);
  }

  public static String join(List<File> files) {
    List<String> paths = new ArrayList<>();
    for (File file : files) {
      paths.add(file.getPath());
    }
    return String.join(File.pathSeparator, paths);
  }

  /**
   * Returns one of these classes, given by internal name, that the project has its own version of.
   */
  public Optional<String> findClassShadowedByProject(Set<String> classes) throws IOException {
    Set<String> packages = new HashSet<>();
    for (String name : classes) {
      // Each package and its parents, up to the first that is already in the set.
      int end = name.startsWith("@") ? -1 : name.lastIndexOf('/');
      while (end > 0 && packages.add(name.substring(0, end))) {
        end = name.lastIndexOf('/', end - 1);
      }
    }
    List<String> files = new ArrayList<>();
    for (File entry : projectEntries) {
      if (entry.isFile()) {
        files.addAll(listJarEntries(entry));
      } else {
        collectFilesInPackages(entry, "", packages, files);
      }
    }
    for (String file : files) {
      String name = file.endsWith(".class") ? file.substring(0, file.length() - 6) : "";
      if (classes.contains(name)) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  public static List<String> listJarEntries(File jar) throws IOException {
    List<String> names = new ArrayList<>();
    try (ZipFile zip = new ZipFile(jar)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        names.add(entry.getName());
      }
    }
    return names;
  }

  private static void collectFilesInPackages(
      File directory, String prefix, Set<String> packages, List<String> files) {
    String[] names = directory.list();
    for (String name : names == null ? new String[0] : names) {
      if (packages.contains(prefix + name)) {
        collectFilesInPackages(new File(directory, name), prefix + name + "/", packages, files);
      } else {
        files.add(prefix + name);
      }
    }
  }

  private static PartitionedClassPath partition(List<File> files) {
    PartitionedClassPath path =
        new PartitionedClassPath(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (File relative : files) {
      File file = relative.getAbsoluteFile();
      if (file.exists()) {
        path.entries.add(file);
        (isLibrary(file) ? path.libraries : path.projectEntries).add(file);
      }
    }
    return path;
  }

  /** Excludes what each build regenerates, as in {@code target} or {@code build/libs}. */
  private static boolean isLibrary(File file) {
    File directory = file.getParentFile();
    for (int depth = 0;
        depth < 2 && directory != null;
        depth++, directory = directory.getParentFile()) {
      if (directory.getName().equals("target") || directory.getName().equals("build")) {
        return false;
      }
    }
    String name = file.getName();
    return file.isFile()
        && name.endsWith(".jar")
        && !name.contains("SNAPSHOT")
        && !name.startsWith("surefirebooter");
  }
}
