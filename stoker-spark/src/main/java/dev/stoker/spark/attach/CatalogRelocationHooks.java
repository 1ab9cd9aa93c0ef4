package dev.stoker.spark.attach;

import static dev.stoker.spark.run.CatalogLocationSettings.HIVE_WAREHOUSE_KEY;
import static dev.stoker.spark.run.CatalogLocationSettings.METASTORE_KEY;
import static dev.stoker.spark.run.CatalogLocationSettings.WAREHOUSE_KEY;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Setting;
import dev.stoker.core.Severity;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.compat.SparkConfReader;
import dev.stoker.spark.run.CatalogLocationSettings;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.track.SessionRegistry;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Moves the warehouse and metastore of a suite's own session to a temporary directory: on {@code
 * ownFolders=true}, or where stock Spark would fail on another JVM's Derby lock.
 */
final class CatalogRelocationHooks {
  private static final class MetastoreLock {
    /** Held until the JVM exits, as Derby's own lock is. */
    @Nullable FileLock fileLock;

    boolean isHeldByOtherJvm;
  }

  /** Which locations the running context leaves at Spark's defaults. */
  private static final class DefaultLocations {
    boolean metastore;
    boolean warehouse;
  }

  private CatalogRelocationHooks() {}

  /**
   * Hooks SharedState, not SparkContext, because a suite may change the Hadoop configuration of a
   * running context.
   */
  @Hook(type = "org.apache.spark.sql.internal.SharedState", before = "<init>")
  static synchronized void relocateDefaultCatalogIfNeeded(Call call) throws IOException {
    SparkContext context = call.getArgument(0);
    Map<String, String> settings = SparkConfReader.toMap(context.conf());
    ScalaInterop.<Tuple2<String, String>>toJavaList(call.getArgument(1))
        .forEach(entry -> settings.put(entry._1(), entry._2()));
    CatalogLocationSettings locations =
        new CatalogLocationSettings(settings, context.hadoopConfiguration());
    boolean requested =
        StokerRuntime.getSettings().getString(Setting.TEMP_DIRECTORIES).equalsIgnoreCase("true");
    if (!requested && !locations.usesHive()) {
      return;
    }
    DefaultLocations defaults = getDefaultLocations();
    defaults.metastore = !locations.hasCustomMetastore();
    defaults.warehouse =
        SparkConfReader.hasLocalMaster(context.conf()) && !locations.hasCustomWarehouse();
    boolean hasStoredCatalog =
        Files.exists(Path.of("spark-warehouse")) || Files.exists(Path.of("metastore_db"));
    if (requested && defaults.metastore && defaults.warehouse && !hasStoredCatalog) {
      relocateCatalog(context.conf(), context.hadoopConfiguration());
      defaults.metastore = false;
    }
  }

  /** Spark boots Derby directly after this constructor. */
  @EnabledBy(Setting.METASTORE_GUARD)
  @Hook(type = "org.apache.spark.sql.hive.HiveExternalCatalog", before = "<init>", optional = true)
  static synchronized void relocateCatalogIfMetastoreLocked(Call call) throws IOException {
    SparkContext context = TestRun.get().getContext();
    DefaultLocations defaults = getDefaultLocations();
    if (context == null || !defaults.metastore || tryLockMetastore() || !defaults.warehouse) {
      return;
    }
    relocateCatalog(call.getArgument(0), call.getArgument(1));
    relocateCatalog(context.conf(), context.hadoopConfiguration());
    String warehouseUri = context.conf().get(WAREHOUSE_KEY);
    SessionRegistry.getSqlConfs().forEach(conf -> conf.settings().put(WAREHOUSE_KEY, warehouseUri));
    String message =
        "Another JVM of this run holds the lock on ./metastore_db, so stock Spark would fail with"
            + " XSDB6. Stoker gave this JVM a temporary metastore and warehouse.";
    StokerRuntime.reportFinding(
        Finding.of(KindIds.DERBY_LOCK, message).severity(Severity.WARNING).identity("metastore_db"),
        null);
  }

  /** Derby's own lock cannot be probed without a race, so the JVMs of a run also take this one. */
  private static boolean tryLockMetastore() throws IOException {
    MetastoreLock lock = StokerRuntime.getJvmState().get(MetastoreLock.class, MetastoreLock::new);
    if (lock.fileLock == null && !lock.isHeldByOtherJvm) {
      byte[] workingDirectory =
          Path.of("").toRealPath().toString().getBytes(StandardCharsets.UTF_8);
      Path lockFile =
          TestRun.get()
              .getRunDirectory()
              .path()
              .resolve(UUID.nameUUIDFromBytes(workingDirectory) + ".lock");
      FileChannel channel =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      lock.fileLock = channel.tryLock();
      lock.isHeldByOtherJvm = lock.fileLock == null;
      if (lock.isHeldByOtherJvm) {
        channel.close();
      }
    }
    return lock.fileLock != null;
  }

  private static DefaultLocations getDefaultLocations() {
    return StokerRuntime.getContextState().get(DefaultLocations.class, DefaultLocations::new);
  }

  private static void relocateCatalog(SparkConf conf, Configuration hadoopConf) throws IOException {
    Path directory = TestRun.get().getCatalogStorageDirectory();
    conf.set(WAREHOUSE_KEY, CatalogLocationSettings.getWarehouseUri(directory));
    hadoopConf.set(HIVE_WAREHOUSE_KEY, CatalogLocationSettings.getWarehouseUri(directory));
    hadoopConf.set(
        METASTORE_KEY, CatalogLocationSettings.redirectDerbyLogAndBuildMetastoreUrl(directory));
  }
}
