package dev.stoker.spark.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.spark.run.StokerRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("spark")
@Timeout(300)
class CheckpointCleanerTest {
  private final Settings previousSettings = StokerRuntime.getSettings();
  private final SparkConf conf =
      new SparkConf().setMaster("local[2]").setAppName("test").set("spark.ui.enabled", "false");

  @TempDir Path directory;
  private final List<Runnable> afterTestsTasks = new ArrayList<>();
  private JavaSparkContext context;

  @AfterEach
  void stopContextAndRestoreSettings() {
    stopContext();
    StokerRuntime.setSettings(previousSettings);
  }

  @Test
  void aTestRunKeepsItsCheckpointsUntilItEnds() {
    startContext(true);
    Path checkpoint = checkpointAndStop();
    assertThat(checkpoint).exists();

    afterTestsTasks.forEach(Runnable::run);
    assertThat(checkpoint).doesNotExist();
  }

  @Test
  void onlyThisContextsCheckpointsAreRemoved() throws Exception {
    StokerRuntime.setSettings(
        previousSettings.withOverrides(Map.of(Setting.CLEAN_CHECKPOINTS.key(), "true")));
    Files.createDirectories(directory.resolve("other-application/rdd-0"));
    startContext(true);
    assertThatThrownBy(this::createCheckpointedRdd).hasMessageContaining("has not been set");
    context.setCheckpointDir(directory.toString());
    JavaRDD<Integer> referenced = createCheckpointedRdd();
    Path unreferenced = toLocalPath(createCheckpointedRdd().getCheckpointFile().get());

    awaitRemoval(unreferenced);
    assertThat(referenced.collect()).containsExactly(1, 2, 3);

    Path state = Files.createDirectories(unreferenced.resolveSibling("stream/state"));
    context.setCheckpointDir(directory.toString());
    JavaRDD<Integer> inSecondDirectory = createCheckpointedRdd();
    stopContext();

    assertThat(inSecondDirectory.isCheckpointed()).isTrue();
    assertThat(listLeafPaths())
        .containsExactlyInAnyOrder(state, directory.resolve("other-application/rdd-0"));
  }

  @Test
  void aJobKeepsItsCheckpoints() {
    startContext(false);

    assertThat(checkpointAndStop()).exists();
  }

  @Test
  void aJobCanEnableCheckpointRemoval() throws IOException {
    StokerRuntime.setSettings(
        previousSettings.withOverrides(Map.of(Setting.CLEAN_CHECKPOINTS.key(), "true")));
    startContext(false);

    assertThat(checkpointAndStop()).doesNotExist();
    assertThat(listLeafPaths()).containsExactly(directory);
  }

  @Test
  void sparksCleanCheckpointsSettingTakesPrecedence() {
    conf.set("spark.cleaner.referenceTracking.cleanCheckpoints", "false");
    startContext(true);

    assertCheckpointOutlivesTheRun();
  }

  @Test
  void aDStreamJobKeepsItsCheckpoints() {
    startContext(true);
    // What a DStream's scheduler sets on each of its jobs.
    context.setLocalProperty("spark.streaming.internal.batchTime", "1000");

    assertCheckpointOutlivesTheRun();
  }

  @Test
  void planGuardCheckpointsAreRemovedWhenUnreferencedEvenInAJob() throws Exception {
    startContext(false);
    JavaRDD<Integer> numbers = context.parallelize(List.of(1, 2, 3), 2);
    RDD<Integer> referenced = LineageTruncator.getInstance().truncate(numbers.rdd());
    Path referencedDirectory = toLocalPath(referenced.getCheckpointFile().get());

    awaitRemoval(
        toLocalPath(
            LineageTruncator.getInstance().truncate(numbers.rdd()).getCheckpointFile().get()));
    assertThat(referenced.toJavaRDD().glom().collect()).containsExactly(List.of(1), List.of(2, 3));

    CheckpointCleaner.stop();
    assertThat(referencedDirectory).doesNotExist();
  }

  @Test
  void encryptedDataIsShuffledInsteadOfCheckpointed() {
    conf.set("spark.io.encryption.enabled", "true");
    startContext(false);
    JavaRDD<Integer> numbers = context.parallelize(List.of(5, 4, 3, 2, 1), 3);

    RDD<Integer> truncated = LineageTruncator.getInstance().truncate(numbers.rdd());

    assertThat(truncated.toDebugString()).contains("ShuffledRDD").doesNotContain("CheckpointRDD");
    assertThat(truncated.toJavaRDD().glom().collect()).isEqualTo(numbers.glom().collect());
  }

  private void assertCheckpointOutlivesTheRun() {
    Path checkpoint = checkpointAndStop();
    afterTestsTasks.forEach(Runnable::run);
    assertThat(checkpoint).exists();
  }

  private void startContext(boolean underTest) {
    context = new JavaSparkContext(conf);
    context.setLogLevel("ERROR");
    CheckpointCleaner.start(context.sc(), underTest ? afterTestsTasks::add : null);
  }

  private void stopContext() {
    context.stop();
    CheckpointCleaner.stop();
    StokerRuntime.resetContextState();
  }

  private JavaRDD<Integer> createCheckpointedRdd() {
    JavaRDD<Integer> numbers = context.parallelize(List.of(1, 2, 3), 1);
    numbers.checkpoint();
    numbers.count();
    return numbers;
  }

  private Path checkpointAndStop() {
    context.setCheckpointDir(directory.toString());
    Path written = toLocalPath(createCheckpointedRdd().getCheckpointFile().get());
    stopContext();
    return written;
  }

  private void awaitRemoval(Path unused) throws InterruptedException {
    while (Files.exists(unused)) {
      // The scheduler references its last job.
      context.parallelize(List.of(1), 1).count();
      System.gc();
      Thread.sleep(50);
    }
  }

  private List<Path> listLeafPaths() throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      List<Path> paths = all.toList();
      return paths.stream()
          .filter(path -> paths.stream().noneMatch(other -> path.equals(other.getParent())))
          .toList();
    }
  }

  private static Path toLocalPath(String hadoopPath) {
    return Path.of(new org.apache.hadoop.fs.Path(hadoopPath).toUri().getPath());
  }
}
