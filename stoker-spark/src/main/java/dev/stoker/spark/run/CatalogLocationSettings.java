package dev.stoker.spark.run;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * The settings that locate a catalog's warehouse and metastore. Stoker moves both or neither: a
 * metastore that outlives its tables' files, or the reverse, fails the next run.
 */
public final class CatalogLocationSettings {
  public static final String WAREHOUSE_KEY = "spark.sql.warehouse.dir";
  public static final String HIVE_WAREHOUSE_KEY = "hive.metastore.warehouse.dir";
  public static final String METASTORE_KEY = "javax.jdo.option.ConnectionURL";

  private final Map<String, String> sparkSettings;
  private final Configuration hadoopConf;

  public CatalogLocationSettings(Map<String, String> sparkSettings, Configuration hadoopConf) {
    this.sparkSettings = sparkSettings;
    this.hadoopConf = new Configuration(hadoopConf);
    this.hadoopConf.addResource("hive-site.xml");
  }

  public boolean usesHive() {
    return "hive".equals(sparkSettings.get("spark.sql.catalogImplementation"));
  }

  public boolean hasCustomWarehouse() {
    return sparkSettings.containsKey(WAREHOUSE_KEY) || isHadoopKeySet(HIVE_WAREHOUSE_KEY);
  }

  public boolean hasCustomMetastore() {
    return isHadoopKeySet(METASTORE_KEY)
        || isHadoopKeySet("hive.metastore.uris")
        || System.getProperty("derby.system.home") != null;
  }

  /** With a scheme, since a bare path would resolve against {@code fs.defaultFS}. */
  public static String getWarehouseUri(Path directory) {
    return "file:" + directory.resolve("warehouse");
  }

  /** Returns the JDBC URL of a metastore in {@code directory}, and sends Derby's log beside it. */
  public static String redirectDerbyLogAndBuildMetastoreUrl(Path directory) {
    System.getProperties()
        .putIfAbsent("derby.stream.error.file", directory.resolveSibling("derby.log").toString());
    return "jdbc:derby:;databaseName=" + directory.resolve("metastore_db") + ";create=true";
  }

  private boolean isHadoopKeySet(String key) {
    return Stream.of(key, "spark." + key, "spark.hadoop." + key)
            .anyMatch(sparkSettings::containsKey)
        || !hadoopConf.get(key, "").isEmpty()
        || System.getProperty(key) != null;
  }
}
