package dev.stoker.scan.ir;

/** The relation of a variable to a cached DataFrame, ordered from weakest to strongest. */
public enum VariableCacheRelation {
  NONE,
  /** The DataFrame from which the cached one was derived. */
  UPSTREAM,
  /** A DataFrame derived from the cached one. */
  DERIVED,
  /** A collection or object that contains the cached DataFrame. */
  CONTAINER,
  ALIAS;

  /** Whether the cache can be released through the variable. */
  public boolean allowsCacheRelease() {
    return this == CONTAINER || this == ALIAS;
  }

  public VariableCacheRelation toContainerRelation() {
    return allowsCacheRelease() ? CONTAINER : NONE;
  }

  public VariableCacheRelation max(VariableCacheRelation other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
