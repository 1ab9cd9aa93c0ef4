package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.spark.compat.BaseSessionStateBuilderAccessor;
import dev.stoker.spark.compat.CatalogManagerAccessor;
import dev.stoker.spark.compat.FunctionRegistryAccessor;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.ScopeResolver;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.catalog.GlobalTempViewManager;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.catalog.TemporaryViewRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/** Tracks a session's temporary views, temporary functions, settings and current database. */
final class SessionStateTrackingHooks {
  private static final String CATALYST_PACKAGE = "org.apache.spark.sql.catalyst.";

  /** Every builder writes these keys to a running session, where they have no effect. */
  private static final Set<String> BUILDER_KEYS = Set.of("spark.app.name", "spark.master");

  private SessionStateTrackingHooks() {}

  static <T> @Nullable T orNull(Option<T> option) {
    return option.isDefined() ? option.get() : null;
  }

  @Hook(type = "org.apache.spark.sql.internal.BaseSessionStateBuilder", after = "build")
  static void registerNewSession(Call call) {
    boolean isClone = BaseSessionStateBuilderAccessor.hasParentState(call.getTarget());
    if (!isClone && call.result() instanceof SessionState state) {
      SessionRegistry.register(
          BaseSessionStateBuilderAccessor.getSession(call.getTarget()),
          state,
          ScopeResolver.getCurrentScope());
    }
  }

  @Hook(
      type = CATALYST_PACKAGE + "catalog.SessionCatalog",
      before = {"createTempView", "dropTempView"},
      after = {"createTempView", "dropTempView"})
  static void trackTempViewChange(Call call) {
    SessionCatalog catalog = call.getTarget();
    String name = call.getArgument(0);
    if (SessionRegistry.findLongLivedSessionByCatalog(catalog) != null) {
      writeNameToJournalIfCreated(call, name);
      TrackedSessionValue.trackWrite(
          call,
          catalog,
          "Temp view " + name.toLowerCase(Locale.ROOT),
          description ->
              new TrackedSessionValue<TemporaryViewRelation>(
                  description,
                  () -> orNull(catalog.getRawTempView(name)),
                  view -> {
                    if (view == null) {
                      catalog.dropTempView(name);
                    } else {
                      catalog.createTempView(name, view, true);
                    }
                  }));
    }
  }

  @Hook(
      type = CATALYST_PACKAGE + "catalog.GlobalTempViewManager",
      before = {"create", "remove"},
      after = {"create", "remove"})
  static void trackGlobalViewChange(Call call) {
    GlobalTempViewManager views = call.getTarget();
    String name = call.getArgument(0);
    writeNameToJournalIfCreated(call, name);
    TrackedSessionValue.trackWrite(
        call,
        views,
        "Global temp view " + name,
        description ->
            new TrackedSessionValue<TemporaryViewRelation>(
                description,
                () -> orNull(views.get(name)),
                view -> {
                  if (view == null) {
                    views.remove(name);
                  } else {
                    views.create(name, view, true);
                  }
                }));
  }

  @Hook(
      type = CATALYST_PACKAGE + "analysis.SimpleFunctionRegistryBase",
      before = {"registerFunction", "dropFunction"},
      after = {"registerFunction", "dropFunction"})
  static void trackTempFunctionChange(Call call) {
    Object registry = call.getTarget();
    FunctionIdentifier id = call.getArgument(0);
    // Persistent functions are registered on first use. Spark 4.2 puts temporary ones in "session".
    boolean isTemporary = id.database().isEmpty() || id.database().get().equals("session");
    if (isTemporary && SessionRegistry.findLongLivedSessionOwningComponent(registry) != null) {
      writeNameToJournalIfCreated(call, id.funcName());

      TrackedSessionValue.trackWrite(
          call,
          registry,
          "Function " + id.funcName().toLowerCase(Locale.ROOT),
          description ->
              new TrackedSessionValue<Tuple2<?, ?>>(
                  description,
                  () -> FunctionRegistryAccessor.findEntry(registry, id),
                  entry -> FunctionRegistryAccessor.setEntry(registry, id, entry)));
    }
  }

  @Hook(
      type = "org.apache.spark.sql.internal.SQLConf",
      before = {"setConfWithCheck", "unsetConf"},
      after = {"setConfWithCheck", "unsetConf"})
  static void trackSettingChange(Call call) {
    SQLConf conf = call.getTarget();
    if (SessionRegistry.findLongLivedSessionOwningComponent(conf) != null) {
      String key =
          call.getArgument(0) instanceof ConfigEntry<?> entry ? entry.key() : call.getArgument(0);
      SessionRegistry.markSessionStateChanged();
      if (BUILDER_KEYS.contains(key)) {
        return;
      }
      // A library such as Delta sets its own settings only once, so they belong to no test.
      TrackedSessionValue.trackWriteUnless(
          CallStack::isCalledBySparkLibrary,
          call,
          conf,
          "Setting " + key,
          description -> createTrackedSetting(description, conf, key));
    }
  }

  @Hook(
      type = {
        "org.apache.spark.sql.connector.catalog.CatalogManager",
        "org.apache.spark.sql.connector.catalog.DefaultCatalogManager"
      },
      before = {"setCurrentNamespace", "setCurrentCatalog"},
      after = {"setCurrentNamespace", "setCurrentCatalog"})
  static void trackCurrentDatabaseChange(Call call) {
    Object manager = call.getTarget();
    SparkSession session =
        SessionRegistry.findLongLivedSessionByCatalog(
            CatalogManagerAccessor.getSessionCatalog(manager));
    if (session != null) {
      TrackedSessionValue.trackWrite(
          call,
          manager,
          "The current database",
          description ->
              new TrackedSessionValue<List<String>>(
                  description,
                  () -> getCatalogAndNamespace(manager),
                  path -> setCatalogAndNamespace(manager, path)));
    }
  }

  /** Compares effective values, so explicitly setting the default does not count as a change. */
  private static TrackedSessionValue<String> createTrackedSetting(
      String description, SQLConf conf, String key) {
    String explicitValue = conf.settings().get(key);
    return new TrackedSessionValue<>(
        description,
        () -> getEffectiveValue(conf, key),
        original -> {
          if (explicitValue == null) {
            conf.unsetConf(key);
          } else {
            conf.settings().put(key, explicitValue);
          }
        });
  }

  private static @Nullable String getEffectiveValue(SQLConf conf, String key) {
    try {
      return conf.getConfString(key);
    } catch (NoSuchElementException unset) {
      return PandasOptionDefaultRecorder.findDefault(key);
    }
  }

  private static List<String> getCatalogAndNamespace(Object manager) {
    String catalogName = CatalogManagerAccessor.getCurrentCatalogName(manager);
    String[] namespace = CatalogManagerAccessor.getCurrentNamespace(manager);
    return Stream.concat(Stream.of(catalogName), Stream.of(namespace)).toList();
  }

  private static void setCatalogAndNamespace(Object manager, @Nullable List<String> path) {
    if (path != null) {
      CatalogManagerAccessor.setCurrentCatalog(manager, path.get(0));
      if (!getCatalogAndNamespace(manager).equals(path)) {
        String[] namespace = path.stream().skip(1).toArray(String[]::new);
        CatalogManagerAccessor.setCurrentNamespace(manager, namespace);
      }
    }
  }

  private static void writeNameToJournalIfCreated(Call call, String name) {
    if (call.hasCompleted() && call.getArgumentCount() > 1) {
      ResourceRegistry.writeCreatedObjectNameToJournal(name);
    }
  }
}
