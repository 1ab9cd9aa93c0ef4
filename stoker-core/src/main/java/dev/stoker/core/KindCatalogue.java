package dev.stoker.core;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Every kind of finding, read from {@code kinds.json}. */
public final class KindCatalogue {
  private static final Map<String, Kind> KINDS = new LinkedHashMap<>();

  static {
    for (Kind kind : readEntries(Kind[].class)) {
      KINDS.put(kind.id(), kind);
    }
  }

  private KindCatalogue() {}

  /**
   * Reads the entries as {@code shape}. {@link Kind} omits the log signatures, so that a test JVM
   * does not parse them.
   */
  public static <T> T[] readEntries(Class<T[]> shape) {
    return Json.read(ClasspathResourceReader.readText(KindCatalogue.class, "kinds.json"), shape);
  }

  public static Collection<Kind> getKinds() {
    return Collections.unmodifiableCollection(KINDS.values());
  }

  public static Kind getKind(String id) {
    Kind kind = KINDS.get(id);
    if (kind == null) {
      throw UsageException.forUnknownName("kind", id, KINDS.keySet());
    }
    return kind;
  }
}
