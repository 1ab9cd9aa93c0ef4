package dev.stoker.spark.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.core.UsageException;
import dev.stoker.spark.compat.ExternalCatalogAccessor;
import dev.stoker.spark.run.CatalogLocationSettings;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.run.TestRunExtension;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("spark")
class SparkContextManagerTest {
  private static final String WAREHOUSE_KEY = "spark.sql.warehouse.dir";

  @RegisterExtension final TestRunExtension testRun = new TestRunExtension();

  @AfterEach
  void stopContext() {
    SparkContext context = SparkContextManager.findRunningContext();
    if (context != null) {
      context.stop();
    }
  }

  @Test
  void onlyKeysThatSparkReadsOnceAreStatic() {
    assertThat(List.of("spark.sql.extensions", "spark.sql.catalog.lake", "spark.master"))
        .allMatch(SparkContextManager::isStaticKey);
    assertThat(List.of("spark.sql.shuffle.partitions", "my.own.key"))
        .noneMatch(SparkContextManager::isStaticKey);
    assertThatThrownBy(() -> SparkContextManager.isStaticKey("spark.driver.memory"))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith("spark.driver.memory is read when the JVM starts");
  }

  @Test
  void staticSettingsOverrideRunSettingsWhichOverrideDefaults() {
    Map<String, String> conf =
        SparkContextManager.buildConfWithNewScratchDirectory(
            Map.of("spark.master", "local[3]", "spark.app.name", "run"),
            Map.of("spark.app.name", "test", "spark.lake", "{scratch}/lake"));

    assertThat(conf)
        .containsEntry("spark.sql.shuffle.partitions", "2")
        .containsEntry("spark.master", "local[3]")
        .containsEntry("spark.app.name", "test");
    assertThat(List.of(conf.get("spark.lake"), conf.get(WAREHOUSE_KEY)))
        .allMatch(TestRun.get()::isInTempDirectory);
  }

  @Test
  void aCustomWarehouseGetsNoTemporaryMetastore() {
    Map<String, String> conf =
        SparkContextManager.buildConfWithNewScratchDirectory(
            Map.of(WAREHOUSE_KEY, "/warehouse"), Map.of());

    assertThat(conf)
        .containsEntry(WAREHOUSE_KEY, "/warehouse")
        .doesNotContainKey("spark.hadoop." + CatalogLocationSettings.METASTORE_KEY);
  }

  @Test
  void aRestartStopsTheManagedContextAndAppliesTheNewSettings() {
    SparkContextManager.restartContext(Map.of("spark.ui.enabled", "false"));
    SparkContext firstContext = SparkContextManager.findRunningContext();
    Map<String, String> settings = Map.of("spark.ui.enabled", "false", "spark.master", "local[3]");

    SparkContextManager.restartContext(settings);

    SparkContext secondContext = SparkContextManager.getRootSession().sparkContext();
    assertThat(firstContext.isStopped()).isTrue();
    assertThat(secondContext.defaultParallelism()).isEqualTo(3);
    assertThat(secondContext.conf().get(WAREHOUSE_KEY))
        .isNotEqualTo(firstContext.conf().get(WAREHOUSE_KEY));
    assertThat(SparkContextManager.getStaticSettings()).isEqualTo(settings);
    assertThat(SparkContextManager.usesDefaultCheckpointDirectory(secondContext)).isTrue();
  }

  @Test
  void theSuitesOwnContextIsSharedButNotManaged() {
    SparkSession session =
        SparkSession.builder().master("local[1]").config("spark.ui.enabled", "false").getOrCreate();

    assertThat(SparkContextManager.isContextStartedByStoker()).isFalse();
    assertThat(SparkContextManager.getRootSession()).isSameAs(session);
    assertThat(SparkContextManager.usesDefaultCheckpointDirectory(session.sparkContext()))
        .isFalse();
  }

  @Test
  void anIsolatedCloneStartsWithItsParentsDatabasesAndSharesNoLaterOnes() {
    SparkContextManager.restartContext(Map.of("spark.ui.enabled", "false"));
    SparkSession parent = SparkContextManager.getRootSession();
    parent.sql("CREATE DATABASE inherited");
    Path warehouse = SparkContextManager.createTempDirectory("warehouse-");

    SparkSession clone = SessionCloner.cloneIsolated(parent, warehouse);
    clone.sql("CREATE DATABASE added");

    assertThat(listDatabases(parent)).containsExactly("default", "inherited");
    assertThat(listDatabases(clone)).containsExactly("added", "default", "inherited");
    assertThat(clone.sharedState().externalCatalog().getDatabase("inherited").locationUri())
        .hasPath(warehouse.resolve("inherited.db").toString());
  }

  private static List<String> listDatabases(SparkSession session) {
    return ExternalCatalogAccessor.listDatabases(session.sharedState().externalCatalog());
  }
}
