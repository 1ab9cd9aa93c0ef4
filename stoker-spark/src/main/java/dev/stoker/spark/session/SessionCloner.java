package dev.stoker.spark.session;

import dev.stoker.spark.compat.ExternalCatalogAccessor;
import dev.stoker.spark.compat.SharedStateAccessor;
import dev.stoker.spark.compat.SparkSessionAccessor;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import java.net.URI;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;

/**
 * Creates isolated sessions for parallel tests. Spark's clone shares caches, tables and global
 * views with its parent; this one starts with a copy of them.
 */
final class SessionCloner {

  private SessionCloner() {}

  static SparkSession cloneIsolated(SparkSession parent, Path warehouse) {
    // Both are lazy, and must be initialized before the copy.
    parent.sharedState().externalCatalog();
    parent.sharedState().globalTempViewManager();
    SparkSession clone = SparkSessionAccessor.cloneSession(parent);
    SparkSessionAccessor.setSharedState(clone, SharedStateAccessor.copy(clone.sharedState()));
    if (clone.sharedState().externalCatalog().unwrapped() instanceof InMemoryCatalog catalog) {
      clone.sessionState().conf().settings().put("spark.sql.warehouse.dir", "file:" + warehouse);
      relocateDatabases(catalog, warehouse);
    } else {
      StokerRuntime.logNote("Parallel tests share the Hive metastore, and therefore its tables.");
    }
    return clone;
  }

  /** Existing tables keep their location. New tables are created in {@code warehouse}. */
  private static void relocateDatabases(InMemoryCatalog catalog, Path warehouse) {
    for (String name : ExternalCatalogAccessor.listDatabases(catalog)) {
      CatalogDatabase database = catalog.getDatabase(name);
      if (TestRun.get().isInTempDirectory(database.locationUri().toString())) {

        Path directory = name.equals("default") ? warehouse : warehouse.resolve(name + ".db");
        URI location = new org.apache.hadoop.fs.Path("file:" + directory).toUri();
        catalog.alterDatabase(
            database.copy(
                database.name(), database.description(), location, database.properties()));
      }
    }
  }
}
