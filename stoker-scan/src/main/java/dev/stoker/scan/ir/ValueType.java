package dev.stoker.scan.ir;

/** The coarse type of a value: enough to rule out a {@code cache()} that is not Spark's. */
public enum ValueType {
  UNKNOWN,
  SESSION,
  /** Not a DataFrame, although its methods may return one. */
  OTHER_TYPE,
  /** Belongs to another library, as do the results of its methods. */
  OTHER_LIBRARY;

  public static ValueType fromTypeName(String typeName) {
    if (typeName.isEmpty()) {
      return UNKNOWN;
    } else if (SparkApiClassifier.isOtherLibrary(typeName)) {
      return OTHER_LIBRARY;
    } else if (typeName.endsWith("SparkSession") || typeName.endsWith("SparkContext")) {
      return SESSION;
    }
    return SparkApiClassifier.isCacheableType(typeName) ? UNKNOWN : OTHER_TYPE;
  }
}
