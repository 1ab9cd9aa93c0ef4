package dev.stoker.spark.plan;

import dev.stoker.spark.run.StokerRuntime;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The caches of a cut loop that a later iteration has been computed from. */
public final class SupersededCaches {
  private final Set<Integer> rddIds = ConcurrentHashMap.newKeySet();

  private SupersededCaches() {}

  public static Set<Integer> getRddIds() {
    return Set.copyOf(getInstance().rddIds);
  }

  static void addRddId(int rddId) {
    getInstance().rddIds.add(rddId);
  }

  private static SupersededCaches getInstance() {
    return StokerRuntime.getContextState().get(SupersededCaches.class, SupersededCaches::new);
  }
}
