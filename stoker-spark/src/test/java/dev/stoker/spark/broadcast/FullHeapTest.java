package dev.stoker.spark.broadcast;

import static dev.stoker.spark.broadcast.BroadcastTestSupport.captureDemotions;
import static dev.stoker.spark.broadcast.BroadcastTestSupport.runWithoutGuard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real broadcasts against this JVM's 1 GB heap, with no limit set. */
@Tag("spark")
@Tag("slow")
class FullHeapTest {
  @TempDir static Path directory;
  private static SparkSession spark;

  @BeforeAll
  static void startSpark() {
    spark = BroadcastTestSupport.startSpark(directory);
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @Test
  void aTableThatIsSmallOnlyOnDiskIsJoinedWithoutItsBroadcast() {
    String notes = directory.resolve("notes").toString();
    spark.sql("select id, repeat('x', 2000) note from range(500000)").write().parquet(notes);
    spark.read().parquet(notes).createOrReplaceTempView("notes");
    Supplier<Long> total =
        () -> queryLong("select sum(length(note)) from range(5000000) join notes using (id)");

    assertThatThrownBy(() -> runWithoutGuard(total))
        .hasStackTraceContaining("Not enough memory to build and broadcast");
    List<String> messages =
        captureDemotions(() -> assertThat(total.get()).isEqualTo(500_000L * 2000));

    assertThat(messages).singleElement().asString().contains("[id, note]", "after a full GC");
  }

  @Test
  void longKeysAreRejectedWhileTheRelationIsBuilt() {
    String keyed = "(select concat(repeat('x', 2000), id) k from range(%d))";
    String query =
        "select /*+ broadcast(b) */ count(*) from %s a join %s b using (k)"
            .formatted(keyed.formatted(10), keyed.formatted(300_000));

    assertThat(captureDemotions(() -> assertThat(queryLong(query)).isEqualTo(10))).hasSize(1);
  }

  @Test
  void oneKeyMayHaveMoreRowsThanTheHeapHolds() {
    String query =
        "select /*+ broadcast(b) */ count(nullif(note, string(a.id))) from range(2) a join"
            + " (select sign(id) k, concat(repeat('x', 2000), id) note from range(550000)) b"
            + " on double(a.id) = k";

    assertThat(captureDemotions(() -> assertThat(queryLong(query)).isEqualTo(550_000))).hasSize(1);
  }

  @Test
  void largeBroadcastsThatFitAreKeptEveryTime() {
    String query =
        "select /*+ broadcast(p) */ sum(length(label)) from range(3000000)"
            + " join (select id, sha2(string(id), 512) label from range(750000)) p using (id)";

    for (int iteration = 0; iteration < 3; iteration++) {
      assertThat(captureDemotions(() -> assertThat(queryLong(query)).isEqualTo(750_000L * 128)))
          .isEmpty();
    }
  }

  private static long queryLong(String query) {
    return spark.sql(query).first().getLong(0);
  }
}
