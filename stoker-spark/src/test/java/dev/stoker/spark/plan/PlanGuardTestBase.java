package dev.stoker.spark.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.spark.run.StokerRuntime;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real local session with the plugin, and a fresh set of settings and views for each test. */
abstract class PlanGuardTestBase {
  private static SparkSession rootSession;
  private static Settings previousSettings;

  SparkSession spark;
  private int initialFindingCount;

  @BeforeAll
  static void startSpark(@TempDir Path warehouse) {
    rootSession =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", "dev.stoker.StokerPlugin")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.warehouse.dir", warehouse.toString())
            .getOrCreate();
    rootSession.sparkContext().setLogLevel("ERROR");
    previousSettings = StokerRuntime.getSettings();
  }

  @AfterAll
  static void stopSpark() {
    rootSession.stop();
  }

  @BeforeEach
  void openSession() {
    spark = rootSession.newSession();
    initialFindingCount = StokerRuntime.getLoggedFindings().size();
  }

  @AfterEach
  void closeSession() {
    spark.catalog().clearCache();
    StokerRuntime.setSettings(previousSettings);
  }

  /** Sets both thresholds to 0. */
  static void cutAtEveryCache() {
    setThresholds("0");
  }

  static void setThresholds(String nodeCount) {
    setSetting(Setting.PLAN_THRESHOLD, nodeCount);
    setSetting(Setting.PLAN_ANALYZED_THRESHOLD, nodeCount);
  }

  static void setSetting(Setting setting, String value) {
    StokerRuntime.setSettings(
        StokerRuntime.getSettings().withOverrides(Map.of(setting.key(), value)));
  }

  <T> T runWithoutGuard(Supplier<T> program) {
    setSetting(Setting.PLAN_GUARD, "false");
    try {
      return program.get();
    } finally {
      spark.catalog().clearCache();
      setSetting(Setting.PLAN_GUARD, "true");
    }
  }

  /** Returns the {@code plan-explosion} findings of the current test. */
  List<Finding> getFindings() {
    List<Finding> findings = StokerRuntime.getLoggedFindings();
    return findings.subList(initialFindingCount, findings.size()).stream()
        .filter(finding -> finding.kind().equals("plan-explosion"))
        .toList();
  }

  int getJobCount() {
    return spark.sparkContext().dagScheduler().numTotalJobs();
  }

  int getStageCount() throws IllegalAccessException {
    Object scheduler = spark.sparkContext().dagScheduler();
    return ((AtomicInteger) FieldUtils.readField(scheduler, "nextStageId", true)).get();
  }

  static List<String> collectSortedRows(Dataset<Row> dataFrame) {
    return dataFrame.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  static String getExplainText(Dataset<Row> dataFrame) {
    return dataFrame.queryExecution().toString();
  }

  static Dataset<Row> assertCut(Dataset<Row> dataFrame) {
    assertThat(dataFrame.queryExecution().analyzed().toString()).contains("StokerCut");
    return dataFrame;
  }
}
