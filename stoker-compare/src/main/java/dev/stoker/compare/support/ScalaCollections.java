package dev.stoker.compare.support;

import java.util.ArrayList;
import java.util.List;

/** Reads Scala collections through members that Scala 2.12 and 2.13 share. */
public final class ScalaCollections {
  private ScalaCollections() {}

  /** Copies {@code scalaIterable}, which must be a {@code scala.collection.Iterable}. */
  @SuppressWarnings("unchecked")
  public static <T> List<T> toJavaList(Object scalaIterable) {
    List<T> copy = new ArrayList<>();
    scala.collection.Iterator<T> items = ((scala.collection.Iterable<T>) scalaIterable).iterator();
    while (items.hasNext()) {
      copy.add(items.next());
    }
    return copy;
  }
}
