package dev.stoker.spark.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.execution.columnar.CachedRDDBuilder;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;

/**
 * Opens a row source and the row sources it depends on, oldest first. There may be thousands, so it
 * does not recurse.
 */
final class CutRowSourceOpener {
  private record TraversalFrame(CutRowSource rowSource, Iterator<CutRowSource> inputs) {}

  private CutRowSourceOpener() {}

  static void buildRowsInDependencyOrder(CutRowSource target) {
    Deque<CutRowSource> pending = sortTopologically(target);
    List<CachedRDDBuilder> temporaryCaches = new ArrayList<>();
    try {
      while (!pending.isEmpty()) {
        if (pending.poll().buildRowsAndCheckpointIfDeep(temporaryCaches)) {
          unpersistAll(temporaryCaches);
        }
      }
    } finally {
      unpersistAll(temporaryCaches);
    }
  }

  private static Deque<CutRowSource> sortTopologically(CutRowSource target) {
    Map<LoopIteration, InMemoryRelation> unregisteredCaches = new HashMap<>();
    Set<CutRowSource> visited = new HashSet<>();
    Deque<CutRowSource> order = new ArrayDeque<>();
    Deque<TraversalFrame> path = new ArrayDeque<>();
    path.push(
        new TraversalFrame(
            target, target.selectCacheAndListDependencies(unregisteredCaches).iterator()));
    while (!path.isEmpty()) {
      Iterator<CutRowSource> inputs = path.element().inputs();
      if (!inputs.hasNext()) {
        order.add(path.pop().rowSource());
        continue;
      }
      CutRowSource input = inputs.next();
      if (visited.add(input)) {
        path.push(
            new TraversalFrame(
                input, input.selectCacheAndListDependencies(unregisteredCaches).iterator()));
      }
    }
    return order;
  }

  /** A later reader recomputes these caches from the last checkpoint or shuffle. */
  private static void unpersistAll(List<CachedRDDBuilder> temporaryCaches) {
    temporaryCaches.forEach(cache -> cache.clearCache(false));
    temporaryCaches.clear();
  }
}
