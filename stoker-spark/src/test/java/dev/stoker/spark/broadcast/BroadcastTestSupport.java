package dev.stoker.spark.broadcast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import dev.stoker.core.Setting;
import dev.stoker.core.Settings;
import dev.stoker.spark.run.StokerRuntime;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Starts a context with the plugin, and runs code with the guard disabled or with every join
 * demoted.
 */
final class BroadcastTestSupport {
  private BroadcastTestSupport() {}

  static SparkSession startSpark(Path directory) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.plugins", "dev.stoker.StokerPlugin")
        .config("spark.log.level", "WARN")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.sql.warehouse.dir", directory.resolve("warehouse").toString())
        .getOrCreate();
  }

  /** A session of the same context, with its own views and settings. */
  static SparkSession createSession(SparkSession root, boolean adaptive) {
    SparkSession session = root.newSession();
    session.conf().set("spark.sql.adaptive.enabled", adaptive);
    return session;
  }

  static <T> T runWithoutGuard(Supplier<T> body) {
    return runWithSetting(Setting.BROADCAST_GUARD, "false", body);
  }

  /** Runs {@code body} with a limit that rejects every non-empty broadcast. */
  static <T> T runWithOneByteLimit(Supplier<T> body) {
    return runWithSetting(Setting.BROADCAST_LIMIT, "1", body);
  }

  /** Returns the messages of the demotions that {@code body} causes. */
  static List<String> captureDemotions(Runnable body) {
    int before = StokerRuntime.getLoggedFindings().size();
    body.run();
    List<Finding> findings = StokerRuntime.getLoggedFindings();
    return findings.subList(before, findings.size()).stream()
        .filter(finding -> finding.kind().equals("broadcast-demoted"))
        .map(Finding::message)
        .toList();
  }

  /** Checks that the query is demoted, and gives stock Spark's rows. Returns the messages. */
  static List<String> assertDemotedToSameRows(SparkSession spark, String query) {
    List<Row> expected = runWithoutGuard(() -> spark.sql(query).collectAsList());
    List<String> messages =
        captureDemotions(
            () ->
                assertThat(runWithOneByteLimit(() -> spark.sql(query).collectAsList()))
                    .as(query)
                    .containsExactlyInAnyOrderElementsOf(expected));
    assertThat(messages).as(query).isNotEmpty();
    return messages;
  }

  private static <T> T runWithSetting(Setting setting, String value, Supplier<T> body) {
    Settings before = StokerRuntime.getSettings();
    StokerRuntime.setSettings(before.withOverrides(Map.of(setting.key(), value)));
    try {
      return body.get();
    } finally {
      StokerRuntime.setSettings(before);
    }
  }
}
