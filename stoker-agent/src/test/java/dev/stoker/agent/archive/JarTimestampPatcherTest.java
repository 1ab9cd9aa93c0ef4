package dev.stoker.agent.archive;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarTimestampPatcherTest {
  private static final int JAR_COUNT = 6;

  @Test
  void changesEachJarsTimestampAndNothingElse(@TempDir Path directory) throws IOException {
    Random random = new Random(16);
    for (int seed = 0; seed < 50; seed++) {
      List<File> jars = new ArrayList<>();
      for (int i = 0; i < JAR_COUNT; i++) {
        // Several jars get the same size and time.
        jars.add(
            Files.write(directory.resolve(i + ".jar"), new byte[1 + random.nextInt(2)]).toFile());
      }
      JarTimestampPatcher patcher = new JarTimestampPatcher(jars);
      setRandomTimestamps(jars, random);
      File archive = writeArchive(directory.resolve("actual"), jars, seed);
      setRandomTimestamps(jars, random);

      assertThat(patcher.updateTimestamps(archive)).isTrue();

      assertThat(archive)
          .hasSameBinaryContentAs(writeArchive(directory.resolve("expected"), jars, seed));
      assertThat(patcher.hasCurrentTimestamps(archive)).isTrue();
      assertThat(jars.get(0).setLastModified(0)).isTrue();
      assertThat(patcher.hasCurrentTimestamps(archive)).isFalse();
      Files.write(jars.get(JAR_COUNT - 1).toPath(), new byte[3]);
      assertThat(patcher.updateTimestamps(archive)).isFalse();
    }
  }

  private static void setRandomTimestamps(List<File> jars, Random random) {
    jars.forEach(jar -> jar.setLastModified(1_000_000_000_000L + 1000L * random.nextInt(3)));
  }

  private static File writeArchive(Path path, List<File> jars, int seed) throws IOException {
    Random random = new Random(seed);
    ByteBuffer bytes =
        ByteBuffer.allocate(JAR_COUNT * 5 * Long.BYTES).order(ByteOrder.nativeOrder());
    for (File jar : jars) {
      random.longs(random.nextInt(4)).forEach(bytes::putLong);
      bytes.putLong(jar.lastModified() / 1000).putLong(jar.length());
    }
    File archive = Files.write(path, bytes.array()).toFile();
    new JarTimestampPatcher(jars).appendTrailer(archive);
    return archive;
  }
}
