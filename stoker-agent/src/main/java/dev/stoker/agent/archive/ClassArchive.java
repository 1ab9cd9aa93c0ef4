package dev.stoker.agent.archive;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * The cache's files for one JDK and one list of jars: {@code KEY.list} names the classes that runs
 * have used, {@code KEY.held} those of them that are archived, and {@code KEY-CHECKSUM.jsa} is the
 * JVM's archive.
 */
record ClassArchive(Path directory, String key) {
  static final String ARCHIVE_SUFFIX = ".jsa";
  static final String USED_LIST_SUFFIX = ".list";
  static final String ARCHIVED_LIST_SUFFIX = ".held";
  static final String FAILURE_MARKER_SUFFIX = ".failed";

  /** An archive is built again once runs use this many classes that it lacks. */
  private static final int REBUILD_THRESHOLD = 1000;

  static ClassArchive of(Path directory, List<File> libraries) throws IOException {
    StringBuilder jdk = new StringBuilder(System.getProperty("java.vm.version"));
    appendFileIdentity(new File(System.getProperty("java.home"), "lib/modules"), jdk);
    return new ClassArchive(directory, hashJars(libraries) + "." + hashText(jdk.toString()));
  }

  boolean hasJars(List<File> libraries) throws IOException {
    return key.startsWith(hashJars(libraries) + ".");
  }

  Path getPathWithSuffix(String suffix) {
    return directory.resolve(key + suffix);
  }

  /** The final path of a completed archive, which contains its checksum. */
  Path getChecksummedPath(File archive) throws IOException {
    Checksum checksum = new CRC32C();
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = new FileInputStream(archive)) {
      for (int length; (length = in.read(buffer)) > 0; ) {
        checksum.update(buffer, 0, length);
      }
    }
    return getPathWithSuffix("-" + Long.toHexString(checksum.getValue()) + ARCHIVE_SUFFIX);
  }

  File[] listArchiveFiles() {
    File[] files =
        directory
            .toFile()
            .listFiles((in, name) -> name.startsWith(key + "-") && name.endsWith(ARCHIVE_SUFFIX));
    return files == null ? new File[0] : files;
  }

  /** Returns an archive that the JVM will accept for {@code libraries}, if there is one. */
  @Nullable File findArchiveWithCurrentTimestamps(List<File> libraries) throws IOException {
    JarTimestampPatcher patcher = new JarTimestampPatcher(libraries);
    // Parallel forks would each replace the archive that another has just selected.
    try (RandomAccessFile lock =
        new RandomAccessFile(directory.resolve("update-lock").toFile(), "rw")) {
      lock.getChannel().lock();
      File archive = findValidArchiveAndDeleteCorrupt();
      if (archive == null || patcher.hasCurrentTimestamps(archive)) {
        return archive;
      }
      // A running JVM may have the archive mapped.
      File copy =
          Files.copy(
                  archive.toPath(),
                  directory.resolve("temporary-copy"),
                  StandardCopyOption.REPLACE_EXISTING)
              .toFile();
      archive.delete();
      if (copy.setWritable(true) && patcher.updateTimestamps(copy)) {
        return Files.move(copy.toPath(), getChecksummedPath(copy), StandardCopyOption.ATOMIC_MOVE)
            .toFile();
      }
      copy.delete();
      return null;
    }
  }

  /** Deletes an archive whose checksum is wrong: the JVM does not check it, and would crash. */
  @Nullable File findValidArchiveAndDeleteCorrupt() throws IOException {
    for (File archive : listArchiveFiles()) {
      if (getChecksummedPath(archive).toFile().equals(archive)
          && touch(getPathWithSuffix(ARCHIVED_LIST_SUFFIX).toFile())) {
        touch(getPathWithSuffix(USED_LIST_SUFFIX).toFile());
        touch(archive);
        return archive;
      }
      archive.delete();
    }
    return null;
  }

  /** The classes in the archive, in the order of first use. */
  Set<String> readArchivedClasses() throws IOException {
    return readClassList(getPathWithSuffix(ARCHIVED_LIST_SUFFIX));
  }

  /** The classes that runs had used when the archive was built. */
  Set<String> readUsedClasses() throws IOException {
    return readClassList(getPathWithSuffix(USED_LIST_SUFFIX));
  }

  boolean needsBuilding(Set<String> previouslyUsed, Set<String> used) {
    int missingCount = 0;
    for (String line : used) {
      missingCount += previouslyUsed.contains(line) ? 0 : 1;
    }
    return missingCount >= REBUILD_THRESHOLD
        || (listArchiveFiles().length == 0
            && !Files.exists(getPathWithSuffix(FAILURE_MARKER_SUFFIX)));
  }

  /** The classes and lambdas in a list that a JVM wrote, or is still writing. */
  static Set<String> readClassList(Path list) throws IOException {
    Set<String> lines = new LinkedHashSet<>();
    String text;
    try {
      text = new String(Files.readAllBytes(list), StandardCharsets.UTF_8);
    } catch (NoSuchFileException absent) {
      return lines;
    }
    for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
      String line = text.substring(start, end);
      // Later JDKs number each class, and name a source for those of other class loaders.
      int spaceIndex = line.indexOf(' ');
      if (line.startsWith("@lambda-proxy ") || (spaceIndex < 0 && !line.startsWith("#"))) {
        lines.add(line);
      } else if (line.startsWith(" id: ", spaceIndex) && !line.contains(" source: ")) {
        lines.add(line.substring(0, spaceIndex));
      }
    }
    return lines;
  }

  /** Includes the paths, since the JVM accepts an archive only for jars at the same paths. */
  private static String hashJars(List<File> jars) throws IOException {
    StringBuilder identity = new StringBuilder();
    for (File jar : jars) {
      appendFileIdentity(jar, identity);
      identity.append(' ').append(JarChecksum.compute(jar));
    }
    return hashText(identity.toString());
  }

  private static String hashText(String text) {
    Checksum checksum = new CRC32();
    checksum.update(text.getBytes(StandardCharsets.UTF_8));
    return Long.toHexString(checksum.getValue() << 32 | Integer.toUnsignedLong(text.hashCode()));
  }

  private static boolean touch(File file) {
    return file.setLastModified(System.currentTimeMillis());
  }

  private static void appendFileIdentity(File file, StringBuilder identity) {
    identity.append('\n').append(file).append(' ').append(file.length());
  }
}
