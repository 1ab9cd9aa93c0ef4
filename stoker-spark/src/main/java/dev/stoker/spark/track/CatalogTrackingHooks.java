package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.spark.compat.CreateTableExecAccessor;
import dev.stoker.spark.compat.ExternalCatalogAccessor;
import dev.stoker.spark.compat.SparkPlanAccessor;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.CatalogLocationSettings;
import dev.stoker.spark.run.TestRun;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogDatabase;
import org.apache.spark.sql.catalyst.catalog.CatalogFunction;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.catalyst.catalog.InMemoryCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Tracks tables, databases and persistent functions. They are dropped only from storage that Stoker
 * owns.
 */
final class CatalogTrackingHooks {
  private static final String CATALOG_CLASS =
      "org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener";
  private static final String V2_PACKAGE = "org.apache.spark.sql.execution.datasources.v2.";

  private CatalogTrackingHooks() {}

  @Hook(type = CATALOG_CLASS, before = "createTable", after = "createTable")
  static void trackCreatedTable(Call call) {
    CatalogTable table = call.getArgument(0);
    trackTable(call, table.database(), table.identifier().table());
  }

  /** A renamed table keeps its owner, so only the current scope's tables are tracked again. */
  @Hook(type = CATALOG_CLASS, before = "renameTable", after = "renameTable")
  static void trackRenamedTable(Call call) {
    if (ResourceRegistry.getInstance()
        .isOwnedByCurrentScope(
            new ResourceRegistry.Key(
                call.getTarget(), "Table " + call.getArgument(0) + "." + call.getArgument(1)))) {
      trackTable(call, call.getArgument(0), call.getArgument(2));
    }
  }

  @Hook(type = CATALOG_CLASS, before = "createDatabase", after = "createDatabase")
  static void trackCreatedDatabase(Call call) {
    ExternalCatalogWithListener catalog = call.getTarget();
    CatalogDatabase database = call.getArgument(0);
    String name = database.name();
    if (!name.equals("default")) {
      trackIfCreated(
          call,
          catalog,
          "Database " + name,
          name,
          () -> catalog.databaseExists(name),
          () ->
              TestRun.get().isInTempDirectory(database.locationUri().toString())
                  && ExternalCatalogAccessor.listTables(catalog, name).isEmpty()
                  && dropIfStokerOwnsStorage(catalog, "DATABASE " + quoteIdentifier(name)));
    }
  }

  @Hook(type = CATALOG_CLASS, before = "createFunction", after = "createFunction")
  static void trackCreatedFunction(Call call) {
    ExternalCatalogWithListener catalog = call.getTarget();
    String database = call.getArgument(0);
    String name = call.<CatalogFunction>getArgument(1).identifier().funcName();
    trackIfCreated(
        call,
        catalog,
        "Function " + database + "." + name,
        name,
        () -> catalog.databaseExists(database) && catalog.functionExists(database, name),
        () -> dropIfStokerOwnsStorage(catalog, "FUNCTION " + quoteIdentifier(database, name)));
  }

  /** Tables of catalog plugins, such as Iceberg's. */
  @Hook(
      type = {
        V2_PACKAGE + "CreateTableExec",
        V2_PACKAGE + "CreateTableAsSelectExec",
        V2_PACKAGE + "AtomicCreateTableAsSelectExec",
        V2_PACKAGE + "ReplaceTableExec",
        V2_PACKAGE + "AtomicReplaceTableExec",
        V2_PACKAGE + "ReplaceTableAsSelectExec",
        V2_PACKAGE + "AtomicReplaceTableAsSelectExec"
      },
      before = "run",
      after = "run")
  static void trackCreatedPluginTable(Call call) {
    SparkPlan command = call.getTarget();
    TableCatalog catalog = CreateTableExecAccessor.getCatalog(command);
    Identifier id = CreateTableExecAccessor.getIdentifier(command);
    if (catalog.name().equals("spark_catalog")) {
      return;
    }
    SparkSession session = SparkPlanAccessor.getSession(command);
    String key = "spark.sql.catalog." + catalog.name();
    // Other types keep their tables in a service, which Stoker does not own.
    boolean isOwned =
        session.conf().get(key + ".type", "").equals("hadoop")
            && TestRun.get().isInTempDirectory(session.conf().get(key + ".warehouse", "/"));
    trackIfCreated(
        call,
        catalog,
        "Table " + catalog.name() + "." + id,
        id.name(),
        () -> catalog.tableExists(id),
        () -> isOwned && catalog.dropTable(id));
  }

  private static void trackTable(Call call, String database, String name) {
    ExternalCatalogWithListener catalog = call.getTarget();
    trackIfCreated(
        call,
        catalog,
        "Table " + database + "." + name,
        name,
        () -> catalog.databaseExists(database) && catalog.tableExists(database, name),
        () -> {
          CatalogTable table = catalog.getTable(database, name);
          // Dropping a managed table deletes its files. Dropping an external one never does.
          boolean isManaged = table.tableType().equals(CatalogTableType.MANAGED());
          String type = table.tableType().equals(CatalogTableType.VIEW()) ? "VIEW " : "TABLE ";
          return (!isManaged || TestRun.get().isInTempDirectory(table.location().toString()))
              && dropIfStokerOwnsStorage(catalog, type + quoteIdentifier(database, name));
        });
  }

  /** Tracks the catalog object if the hooked call created it. */
  private static void trackIfCreated(
      Call call,
      Object catalog,
      String description,
      String name,
      BooleanSupplier exists,
      TrackedResource.ReleaseAction drop) {
    if (!call.hasCompleted()) {
      call.setState(!exists.getAsBoolean());
    } else if (call.getError() == null && Boolean.TRUE.equals(call.getState())) {
      ResourceRegistry.writeCreatedObjectNameToJournal(name);
      ResourceRegistry.Key key = new ResourceRegistry.Key(catalog, description);

      // A test that overwrites an outer scope's table recreates it, but does not own it.
      if (!ResourceRegistry.getInstance().isOwnedByAnyScope(key)) {
        ResourceRegistry.getInstance()
            .register(key, new CallStack(), () -> TrackedResource.of(description, exists, drop));
      }
    }
  }

  /** Drops through SQL, so that Spark also invalidates its cached metadata. */
  private static boolean dropIfStokerOwnsStorage(
      ExternalCatalogWithListener catalog, String typeAndName) throws IOException {
    SparkSession session = SessionRegistry.findByExternalCatalog(catalog);
    if (session == null || session.sharedState().externalCatalog() != catalog) {
      return false;
    }
    Configuration hadoopConf = session.sharedState().hadoopConf();
    String derbyUrlPart = "databaseName=" + TestRun.get().getCatalogStorageDirectory() + "/";
    boolean ownsMetastore =
        catalog.unwrapped() instanceof InMemoryCatalog
            || (hadoopConf.get(CatalogLocationSettings.METASTORE_KEY, "").contains(derbyUrlPart)
                && hadoopConf.get("hive.metastore.uris", "").isEmpty());
    if (!ownsMetastore
        || !TestRun.get().isInTempDirectory(session.sessionState().conf().warehousePath())) {
      return false;
    }
    session.sql("DROP " + typeAndName);
    return true;
  }

  private static String quoteIdentifier(String... parts) {
    return Arrays.stream(parts)
        .map(part -> "`" + part.replace("`", "``") + "`")
        .collect(Collectors.joining(".", "spark_catalog.", ""));
  }
}
