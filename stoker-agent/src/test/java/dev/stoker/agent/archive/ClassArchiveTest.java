package dev.stoker.agent.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.agent.command.PartitionedClassPath;
import dev.stoker.core.CacheDirectory;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    return Files.writeString(file, text);
  }

  @Test
  void buildOutputIsNotALibrary(@TempDir Path directory) throws IOException {
    File library = write(directory.resolve("repository/spark.jar"), "").toFile();
    File built = write(directory.resolve("build/libs/shop.jar"), "").toFile();
    File classes = directory.resolve("repository").toFile();

    PartitionedClassPath path =
        PartitionedClassPath.parse(PartitionedClassPath.join(List.of(classes, built, library)));

    assertThat(path)
        .isEqualTo(
            new PartitionedClassPath(
                List.of(classes, built, library), List.of(library), List.of(classes, built)));
  }

  @Test
  void detectsProjectOverrideOfArchivedClass(@TempDir Path classes) throws IOException {
    write(classes.resolve("org/apache/spark/Mine.class"), "");
    PartitionedClassPath path = PartitionedClassPath.parse(classes.toString());

    assertThat(path.findClassShadowedByProject(Set.of("org/apache/spark/SparkConf"))).isEmpty();
    assertThat(path.findClassShadowedByProject(Set.of("org/apache/spark/Mine")))
        .contains("org/apache/spark/Mine");
  }

  @Test
  void changedJarGetsAnotherKey(@TempDir Path directory) throws IOException {
    List<File> jars = List.of(write(directory.resolve("a.jar"), "1").toFile());
    ClassArchive first = ClassArchive.of(directory, jars);
    assertThat(ClassArchive.of(directory, jars)).isEqualTo(first);

    write(directory.resolve("a.jar"), "22");

    assertThat(ClassArchive.of(directory, jars)).isNotEqualTo(first);
  }

  @Test
  void jarWithSameSizeAndTimestampGetsAnotherKey(@TempDir Path directory) throws IOException {
    List<File> jars = List.of(directory.resolve("a.jar").toFile());
    Set<ClassArchive> archives = new HashSet<>();
    Set<Long> sizes = new HashSet<>();
    for (int content : new int[] {1, 2, 1}) {
      try (ZipOutputStream zip = new ZipOutputStream(new FileOutputStream(jars.get(0)))) {
        ZipEntry entry = new ZipEntry("A.class");
        entry.setTime(0);
        zip.putNextEntry(entry);
        zip.write(content);
      }
      assertThat(jars.get(0).setLastModified(1000)).isTrue();
      sizes.add(jars.get(0).length());
      archives.add(ClassArchive.of(directory, jars));
    }

    assertThat(sizes).hasSize(1);
    assertThat(archives).hasSize(2);
  }

  @Test
  void corruptArchiveIsDeletedAndRebuilt(@TempDir Path cache) throws IOException {
    ClassArchive archive = new ClassArchive(cache, "key");
    write(archive.getPathWithSuffix(".list"), "a/B\n");
    write(archive.getPathWithSuffix(".held"), "a/B\n");
    Path temporaryArchive = write(cache.resolve("draft"), "whole");
    Path completed =
        Files.move(temporaryArchive, archive.getChecksummedPath(temporaryArchive.toFile()));
    assertThat(archive.findValidArchiveAndDeleteCorrupt()).isEqualTo(completed.toFile());
    assertThat(archive.needsBuilding(archive.readUsedClasses(), Set.of("a/B", "a/C"))).isFalse();

    write(completed, "wholf");

    assertThat(archive.findValidArchiveAndDeleteCorrupt()).isNull();
    assertThat(archive.needsBuilding(archive.readUsedClasses(), Set.of("a/B"))).isTrue();
  }

  @Test
  void removesOnlyTheArchiveOptionsThatStokerAdded() {
    String unlock = "-XX:+UnlockDiagnosticVMOptions";
    List<String> userOptions = List.of(unlock, "-XX:DumpLoadedClassList=user.list");
    List<String> options = new ArrayList<>(userOptions);
    options.addAll(List.of("-XX:DumpLoadedClassList=a.used", unlock));
    options.addAll(List.of("-D" + ClassArchiveLifecycle.CLASS_LIST_PROPERTY + "=a.used", "-ea"));

    assertThat(ClassArchiveJvmOptions.removeFrom(userOptions)).isEqualTo(userOptions);
    assertThat(ClassArchiveJvmOptions.removeFrom(options))
        .containsExactly(unlock, "-XX:DumpLoadedClassList=user.list", "-ea");
  }

  @Test
  void readsClassListsOfEveryJdk(@TempDir Path cache) throws IOException {
    String list =
        """
        # NOTE: Do not modify this file.
        a/Old
        a/New id: 7
        a/Other id: 8 super: 0 source: /other.jar
        @lambda-form-invoker [LF_RESOLVE] x
        @lambda-proxy a/Old run ()V
        @lambda-proxy a/Cut""";

    assertThat(ClassArchive.readClassList(write(cache.resolve("list"), list)))
        .containsExactly("a/Old", "a/New", "@lambda-proxy a/Old run ()V");
  }

  @Test
  void trimDeletesLeastRecentlyUsedArchives(@TempDir Path cache) throws IOException {
    List<String> oldestFirst = List.of("other.txt", "a.jsa", "b.jsa", "c.jsa");
    for (String name : oldestFirst) {
      File file = write(cache.resolve(name), "x".repeat(5000)).toFile();
      assertThat(file.setLastModified(1000L * oldestFirst.indexOf(name))).isTrue();
    }

    CacheDirectory.evictToLimit(cache, ".jsa", 12_000);

    assertThat(cache.toFile().list()).containsExactlyInAnyOrder("other.txt", "b.jsa", "c.jsa");
  }
}
