package dev.stoker.spark.track;

import dev.stoker.bridge.Scope;
import dev.stoker.spark.run.ScopeResolver;
import dev.stoker.spark.run.StokerRuntime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One test's use of Spark since measuring started. Only tests with a budget are measured. */
public final class ResourceUsage {
  private static final class Registry {
    final Map<Scope, ResourceUsage> usageByScope = new ConcurrentHashMap<>();
  }

  final AtomicLong jobCount = new AtomicLong();
  final AtomicLong shuffleCount = new AtomicLong();
  final AtomicLong maxPlanSize = new AtomicLong();

  /** For each RDD that the test cached, its size when it was unpersisted, or else 0. */
  final Map<Integer, Long> unpersistedBytesByRddId = new ConcurrentHashMap<>();

  private final Scope scope;
  private final List<ResourceRegistry.Registration> preexistingCaches;

  private ResourceUsage(Scope scope) {
    this.scope = scope;
    this.preexistingCaches = ResourceRegistry.getInstance().getLiveCachesOfOpenScopes();
  }

  public static ResourceUsage getOrStartMeasuring(Scope scope) {
    return getUsageByScope().computeIfAbsent(scope, ResourceUsage::new);
  }

  public static void stopMeasuring(Scope scope) {
    getUsageByScope().remove(scope);
  }

  static void updateCurrentScopeUsage(Consumer<ResourceUsage> update) {
    Map<Scope, ResourceUsage> usageByScope = getUsageByScope();
    ResourceUsage usage =
        usageByScope.isEmpty() ? null : usageByScope.get(ScopeResolver.getCurrentScope());
    if (usage != null) {
      update.accept(usage);
    }
  }

  public long getJobCount() {
    return jobCount.get();
  }

  public long getShuffleCount() {
    return shuffleCount.get();
  }

  public long getMaxPlanSize() {
    return maxPlanSize.get();
  }

  public long getCachedBytes() {
    return unpersistedBytesByRddId.entrySet().stream()
        .mapToLong(rdd -> Math.max(rdd.getValue(), BlockSizeReader.getRddBytes(rdd.getKey())))
        .sum();
  }

  public long countLeakedCaches() {
    return ResourceRegistry.getInstance().getLiveCachesOfOpenScopes().stream()
        .filter(cache -> cache.owner() == scope)
        .filter(cache -> preexistingCaches.stream().noneMatch(preexisting -> preexisting == cache))
        .count();
  }

  private static Map<Scope, ResourceUsage> getUsageByScope() {
    return StokerRuntime.getRunState().get(Registry.class, Registry::new).usageByScope;
  }
}
