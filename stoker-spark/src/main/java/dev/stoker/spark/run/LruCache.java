package dev.stoker.spark.run;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Creates thread-safe maps that evict the least recently used entry. */
public final class LruCache {
  private LruCache() {}

  public static <K, V> Map<K, V> create(int capacity) {
    return Collections.synchronizedMap(
        new LinkedHashMap<>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
            return size() > capacity;
          }
        });
  }
}
