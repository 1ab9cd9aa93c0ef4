package dev.stoker.scan.dataflow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The caches that may be unreleased at one program point. Each is tracked independently.
 *
 * @param createsCaches whether a cache call here adds a cache; false in unreachable code and after
 *     a loop's first iteration
 */
public record CacheFlowState(boolean createsCaches, List<UnreleasedCache> caches) {
  private static final int MAX_VARIANTS_PER_SITE = 64;

  static final CacheFlowState ENTRY = new CacheFlowState(true, List.of());
  static final CacheFlowState UNREACHABLE = new CacheFlowState(false, List.of());

  public boolean isUnreachable() {
    return !createsCaches && caches.isEmpty();
  }

  CacheFlowState mapCaches(UnaryOperator<UnreleasedCache> mapper) {
    if (caches.isEmpty()) {
      return this;
    }
    List<UnreleasedCache> mapped = new ArrayList<>(caches);
    mapped.replaceAll(mapper);
    return new CacheFlowState(createsCaches, mapped);
  }

  CacheFlowState filterCaches(Predicate<UnreleasedCache> filter) {
    return caches.isEmpty()
        ? this
        : new CacheFlowState(createsCaches, caches.stream().filter(filter).toList());
  }

  public CacheFlowState withAddedCache(UnreleasedCache cache) {
    List<UnreleasedCache> extended = new ArrayList<>(caches);
    extended.add(cache);
    return new CacheFlowState(createsCaches, extended);
  }

  CacheFlowState join(CacheFlowState other) {
    if (caches.isEmpty() || other.caches.isEmpty()) {
      return new CacheFlowState(
          createsCaches || other.createsCaches, caches.isEmpty() ? other.caches : caches);
    }
    Map<List<Object>, UnreleasedCache> merged = new LinkedHashMap<>();
    for (CacheFlowState operand : List.of(this, other)) {
      operand.caches.forEach(
          cache -> merged.merge(cache.getMergeKey(), cache, UnreleasedCache::mergeWith));
    }
    return new CacheFlowState(
        createsCaches || other.createsCaches, limitVariantsPerSite(List.copyOf(merged.values())));
  }

  /**
   * Bounds path explosion. For each site, retains the variants with the fewest references, which
   * are the most likely to leak.
   */
  private static List<UnreleasedCache> limitVariantsPerSite(List<UnreleasedCache> variants) {
    if (variants.size() <= MAX_VARIANTS_PER_SITE) {
      return variants;
    }
    Map<CacheCallSite, Integer> variantCounts = new HashMap<>();
    List<UnreleasedCache> retained = new ArrayList<>();
    for (UnreleasedCache cache :
        variants.stream()
            .sorted(Comparator.comparingInt(variant -> variant.relations().size()))
            .toList()) {
      if (variantCounts.merge(cache.site(), 1, Integer::sum) <= MAX_VARIANTS_PER_SITE) {
        retained.add(cache);
      }
    }
    return retained;
  }
}
