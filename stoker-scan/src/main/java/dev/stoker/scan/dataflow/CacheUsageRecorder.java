package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Records the reads and releases of one function's caches over all paths. */
public final class CacheUsageRecorder {
  /** An {@code unpersist()} on a DataFrame that is upstream of, or derived from, the cached one. */
  public record MisdirectedRelease(SourcePosition position, VariableCacheRelation relation) {}

  private final Map<CacheCallSite, Integer> loopDepthBySite = new LinkedHashMap<>();
  private final Map<CacheCallSite, Integer> lastActionBySite = new HashMap<>();
  private final Set<CacheCallSite> reusedSites = new HashSet<>();
  private final List<CacheCallSite> releasedSites = new ArrayList<>();
  private final Map<CacheCallSite, MisdirectedRelease> misdirectedReleases = new HashMap<>();
  private int readCount;

  void recordCreation(CacheCallSite site, int loopDepth) {
    loopDepthBySite.put(site, loopDepth);
  }

  /** {@code actionId} is unique for each action in the source text. */
  void recordRead(CacheCallSite site, int actionId, int loopDepth) {
    readCount++;
    Integer previousActionId = lastActionBySite.put(site, actionId);
    if ((previousActionId != null && previousActionId != actionId)
        || loopDepth != loopDepthBySite.getOrDefault(site, -1)) {
      markReused(site);
    }
  }

  int getReadCount() {
    return readCount;
  }

  /** Records that the cache is, or may be, read more than once. */
  public void markReused(CacheCallSite site) {
    reusedSites.add(site);
  }

  void recordRelease(CacheCallSite site) {
    releasedSites.add(site);
  }

  int getReleaseCount() {
    return releasedSites.size();
  }

  public Set<CacheCallSite> getSitesReleasedSince(int releaseCount) {
    return new HashSet<>(releasedSites.subList(releaseCount, releasedSites.size()));
  }

  void recordMisdirectedRelease(
      CacheCallSite site, SourcePosition position, VariableCacheRelation relation) {
    misdirectedReleases.putIfAbsent(site, new MisdirectedRelease(position, relation));
  }

  public Optional<MisdirectedRelease> findMisdirectedRelease(CacheCallSite site) {
    return Optional.ofNullable(misdirectedReleases.get(site));
  }

  public List<CacheCallSite> getSitesNeverReused() {
    return loopDepthBySite.keySet().stream().filter(site -> !reusedSites.contains(site)).toList();
  }

  public boolean wasRead(CacheCallSite site) {
    return lastActionBySite.containsKey(site);
  }
}
