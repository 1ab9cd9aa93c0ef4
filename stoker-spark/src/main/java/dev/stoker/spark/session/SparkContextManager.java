package dev.stoker.spark.session;

import dev.stoker.core.UsageException;
import dev.stoker.spark.compat.StaticSQLConfAccessor;
import dev.stoker.spark.run.CatalogLocationSettings;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Starts and restarts the one SparkContext that managed sessions share. Callers hold {@link
 * SharedContextClient#LOCK}.
 */
final class SparkContextManager {
  /** In a setting's value, this expands to a temporary directory. */
  private static final String SCRATCH_PLACEHOLDER = "{scratch}";

  private static final Map<String, String> DEFAULT_CONF =
      Map.of(
          "spark.master", "local[2]",
          "spark.app.name", "stoker",
          "spark.sql.shuffle.partitions", "2");

  private static final Pattern LAUNCH_KEY =
      Pattern.compile(
          "spark\\.(driver\\.(memory|extra(JavaOptions|ClassPath|LibraryPath))|jars\\.packages)");

  /** Keys that Spark does not mark as static, but reads only once. */
  private static final Pattern READ_ONCE_KEY =
      Pattern.compile("spark\\.sql\\.(catalog\\.|hive\\.metastore\\.).*");

  /** The context that Stoker started, if it is the running one. */
  private static final class ManagedContext {
    @Nullable SparkSession session;
    Map<String, String> staticSettings = Map.of();
    volatile Option<String> checkpointDirectory = Option.empty();
  }

  /**
   * The value of {@code {scratch}}. It lies in the run's storage, and is chosen before a context
   * starts.
   */
  private static final class ScratchDirectory {
    @Nullable Path path;
  }

  private SparkContextManager() {}

  /**
   * Whether changing {@code key} requires a new context. Rejects a key that is read at JVM launch.
   */
  static boolean isStaticKey(String key) {
    if (LAUNCH_KEY.matcher(key).matches()) {
      throw new UsageException(
          key + " is read when the JVM starts, so set it for the whole run, not for one test.");
    }
    StaticSQLConfAccessor.registerStaticKeys();
    return key.startsWith("spark.sql.")
        ? SQLConf.isStaticConfigKey(key) || READ_ONCE_KEY.matcher(key).matches()
        : key.startsWith("spark.");
  }

  static @Nullable SparkContext findRunningContext() {
    Option<SparkContext> active = SparkContext$.MODULE$.getActive();
    return active.isEmpty() || active.get().isStopped() ? null : active.get();
  }

  /** Whether Stoker, not the suite, started the running context. */
  static boolean isContextStartedByStoker() {
    SparkSession session = getManagedContext().session;
    return session != null && session.sparkContext() == findRunningContext();
  }

  /** Returns the static settings that classes or tests declared for the managed context. */
  static Map<String, String> getStaticSettings() {
    return isContextStartedByStoker() ? getManagedContext().staticSettings : Map.of();
  }

  /** Returns the first session of the running context. */
  static SparkSession getRootSession() {
    SparkSession session = getManagedContext().session;
    return session != null && isContextStartedByStoker()
        ? session
        : SparkSession.builder().getOrCreate();
  }

  static void restartContext(Map<String, String> staticSettings) {
    if (isContextStartedByStoker()) {
      getRootSession().stop();
    }
    Map<String, String> runSettings = new HashMap<>();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith("spark.")) {
        runSettings.put(key, System.getProperty(key));
      }
    }
    SparkSession.Builder builder = SparkSession.builder();
    buildConfWithNewScratchDirectory(runSettings, staticSettings).forEach(builder::config);
    registerManagedSessionAndCheckpointDirectory(builder.getOrCreate(), staticSettings);
  }

  /** Returns the complete conf of the next context, and creates a new scratch directory for it. */
  static Map<String, String> buildConfWithNewScratchDirectory(
      Map<String, String> runSettings, Map<String, String> staticSettings) {
    Path directory = createTempDirectory("context-");
    getScratchDirectory().path = directory;

    Map<String, String> conf = new HashMap<>(DEFAULT_CONF);
    conf.putAll(runSettings);
    conf.putAll(staticSettings);
    conf.replaceAll((key, value) -> expandScratchDirectoryPlaceholder(value));
    setTemporaryCatalogLocations(conf, directory);
    return conf;
  }

  /** Adds nothing if the user's settings make the warehouse or the metastore outlive the JVM. */
  private static void setTemporaryCatalogLocations(Map<String, String> conf, Path directory) {
    CatalogLocationSettings locations = new CatalogLocationSettings(conf, new Configuration());
    String metastoreKey = "spark.hadoop." + CatalogLocationSettings.METASTORE_KEY;
    String metastoreUrl = conf.getOrDefault(metastoreKey, "");
    boolean isWarehouseTemporary =
        !locations.hasCustomWarehouse()
            || TestRun.get()
                .isInTempDirectory(conf.getOrDefault(CatalogLocationSettings.WAREHOUSE_KEY, "/"));
    boolean isMetastoreTemporary =
        !locations.usesHive()
            || !locations.hasCustomMetastore()
            || metastoreUrl.startsWith("jdbc:derby:memory:")
            || metastoreUrl.contains(directory.toString());
    if (isWarehouseTemporary && isMetastoreTemporary) {
      conf.putIfAbsent(
          CatalogLocationSettings.WAREHOUSE_KEY,
          CatalogLocationSettings.getWarehouseUri(directory));
      conf.putIfAbsent(
          metastoreKey, CatalogLocationSettings.redirectDerbyLogAndBuildMetastoreUrl(directory));
    }
  }

  static void registerManagedSessionAndCheckpointDirectory(
      SparkSession session, Map<String, String> staticSettings) {
    ManagedContext managed = getManagedContext();
    managed.session = session;
    managed.staticSettings = staticSettings;
    if (session.sparkContext().checkpointDir().isEmpty()) {
      managed.checkpointDirectory =
          Option.apply(
              expandScratchDirectoryPlaceholder("file:" + SCRATCH_PLACEHOLDER + "/checkpoints"));
      session.sparkContext().checkpointDir_$eq(managed.checkpointDirectory);
    }
  }

  static boolean usesDefaultCheckpointDirectory(SparkContext context) {
    Option<String> directory = getManagedContext().checkpointDirectory;
    return directory.isDefined() && directory.equals(context.checkpointDir());
  }

  static String expandScratchDirectoryPlaceholder(String value) {
    ScratchDirectory directory = getScratchDirectory();
    if (directory.path == null) {
      directory.path = createTempDirectory("context-");
    }
    return value.replace(SCRATCH_PLACEHOLDER, directory.path.toString());
  }

  static Path createTempDirectory(String prefix) {
    try {
      return Files.createTempDirectory(
          Files.createDirectories(TestRun.get().getCatalogStorageDirectory()), prefix);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ManagedContext getManagedContext() {
    return StokerRuntime.getContextState().get(ManagedContext.class, ManagedContext::new);
  }

  private static ScratchDirectory getScratchDirectory() {
    return StokerRuntime.getRunState().get(ScratchDirectory.class, ScratchDirectory::new);
  }
}
