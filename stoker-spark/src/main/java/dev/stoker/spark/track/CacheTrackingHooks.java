package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.spark.compat.CacheManagerAccessor;
import dev.stoker.spark.compat.SparkPlanAccessor;
import dev.stoker.spark.run.CallStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.OptionalInt;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CachedData;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Tracks caches and checkpoints in the cache manager and the context, which every API calls. */
final class CacheTrackingHooks {
  private static final String CONTEXT_CLASS = "org.apache.spark.SparkContext";

  private CacheTrackingHooks() {}

  @Hook(type = "org.apache.spark.sql.execution.CachedData", after = "<init>")
  static void trackDatasetCache(Call call) {
    CallStack callStack = new CallStack();
    // A refresh creates a new entry for the same plan, which keeps its original owner.
    if (callStack.containsMethod("cacheQuery") && !callStack.isCalledBySparkLibrary()) {
      CachedData entry = call.getTarget();
      SparkSession session =
          SparkPlanAccessor.getSession(entry.cachedRepresentation().cacheBuilder().cachedPlan());
      ResourceRegistry.getInstance()
          .register(
              createKey(entry.plan()), callStack, () -> new DatasetCache(session, entry.plan()));
    }
  }

  @Hook(type = CONTEXT_CLASS, after = "newRddId")
  static void recordRddCreationScope(Call call) {
    if (call.result() instanceof Integer rddId) {
      ResourceRegistry.getInstance().recordRddCreation(rddId);
    }
  }

  @Hook(type = CONTEXT_CLASS, after = "persistRDD")
  static void trackPersistedRdd(Call call) {
    CallStack callStack = new CallStack();
    if (!callStack.isCalledBySqlOperator() && !callStack.isCalledBySparkLibrary()) {
      RDD<?> rdd = call.getArgument(0);
      RddCache cache = new RddCache(call.getTarget(), rdd.id());
      if (!callStack.containsMethod("localCheckpoint")) {
        ResourceRegistry.getInstance().register(createKey(cache), callStack, () -> cache);
      } else if (ResourceRegistry.getInstance().isCreatedInCurrentScope(rdd)) {
        ResourceRegistry.getInstance()
            .register(
                createKey(cache),
                callStack,
                () -> TrackedResource.of("A local checkpoint", cache::isPresent, cache::release));
      }
    }
  }

  /** A checkpoint belongs to the scope that requested it, even if a later scope writes it. */
  @Hook(type = "org.apache.spark.rdd.RDD", after = "checkpoint")
  static void trackCheckpointFiles(Call call) throws IOException {
    CallStack callStack = new CallStack();
    RDD<?> rdd = call.getTarget();
    if (call.getError() == null
        && !callStack.isCalledBySparkLibrary()
        && ResourceRegistry.getInstance().isCreatedInCurrentScope(rdd)) {
      Path directory = new Path(rdd.context().checkpointDir().get(), "rdd-" + rdd.id());
      FileSystem fileSystem = directory.getFileSystem(rdd.context().hadoopConfiguration());
      TrackedResource resource =
          TrackedResource.of(
              "A checkpoint",
              () -> pathExists(fileSystem, directory),
              () -> fileSystem.delete(directory, true));
      ResourceRegistry.getInstance().register(createKey(directory), callStack, () -> resource);
    }
  }

  @Hook(type = CONTEXT_CLASS, before = "setCheckpointDir", after = "setCheckpointDir")
  static void trackCheckpointDirectoryChange(Call call) {
    SparkContext context = call.getTarget();
    SessionRegistry.markSessionStateChanged();
    TrackedSessionValue.trackWrite(
        call,
        context,
        "The checkpoint directory",
        description ->
            new TrackedSessionValue<String>(
                description,
                () -> SessionStateTrackingHooks.orNull(context.checkpointDir()),
                directory -> context.checkpointDir_$eq(Option.apply(directory))));
  }

  private static ResourceRegistry.Key createKey(Object cached) {
    return new ResourceRegistry.Key(cached, "");
  }

  private static boolean pathExists(FileSystem fileSystem, Path path) {
    try {
      return fileSystem.exists(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  record RddCache(SparkContext context, int id) implements TrackedCache {
    @Override
    public OptionalInt getRddId() {
      return OptionalInt.of(id);
    }

    @Override
    public boolean isPresent() {
      return context.persistentRdds().contains(id);
    }

    @Override
    public boolean release() {
      Option<RDD<?>> rdd = context.persistentRdds().get(id);
      if (rdd.isDefined()) {
        rdd.get().unpersist(false);
      }
      return true;
    }
  }

  private record DatasetCache(SparkSession session, LogicalPlan plan) implements TrackedCache {
    @Override
    public OptionalInt getRddId() {
      CachedData entry = findEntry();
      RDD<?> rdd = entry == null ? null : CacheManagerAccessor.findCachedRdd(entry);
      return rdd == null ? OptionalInt.empty() : OptionalInt.of(rdd.id());
    }

    @Override
    public boolean isPresent() {
      return findEntry() != null;
    }

    @Override
    public boolean release() {
      if (isPresent()) {
        CacheManagerAccessor.uncacheQuery(getCacheManager(), session, plan);
      }
      return true;
    }

    private CacheManager getCacheManager() {
      return session.sharedState().cacheManager();
    }

    private @Nullable CachedData findEntry() {
      scala.collection.Iterable<CachedData> cachedData =
          CacheManagerAccessor.getCachedData(getCacheManager());
      for (var entries = cachedData.iterator(); entries.hasNext(); ) {
        CachedData entry = entries.next();
        if (entry.plan() == plan) {
          return entry;
        }
      }
      return null;
    }
  }
}
