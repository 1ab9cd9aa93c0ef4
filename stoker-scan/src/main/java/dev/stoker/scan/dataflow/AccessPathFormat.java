package dev.stoker.scan.dataflow;

/**
 * The string format that identifies a value in the analysis: {@code 0:df} for a local of the
 * function under analysis, {@code 1:df} for a local of an inlined callee, {@code this.df} for a
 * field or global, {@code #3} for a temporary, and {@code plan:...} or {@code table:...} for a
 * cache that Spark looks up by plan or by table name.
 */
public final class AccessPathFormat {
  public static final String THIS = "this";

  /** The path of a value that cannot be a DataFrame. */
  static final String NO_VALUE = "";

  /** A synthetic field for DataFrames passed to unknown code that is assumed to release them. */
  public static final String EXTERNAL_OWNER_PATH = "this.?";

  private AccessPathFormat() {}

  public static boolean isFieldPath(String path) {
    return path.startsWith(THIS + ".");
  }

  /** Returns the path of a tuple element in Scala's notation, {@code pair._1}. */
  static String getTupleElementPath(String tuple, int index) {
    return tuple.isEmpty() ? NO_VALUE : tuple + "._" + (index + 1);
  }

  public static String getLastSegment(String path) {
    return path.substring(Math.max(path.lastIndexOf('.'), path.lastIndexOf(':')) + 1);
  }

  public static boolean isMemberPath(String path, String owner) {
    return path.length() > owner.length()
        && path.charAt(owner.length()) == '.'
        && path.startsWith(owner);
  }

  /** Whether {@code path} identifies a plan or a table instead of a variable. */
  static boolean isPlanOrTablePath(String path) {
    return path.startsWith("plan:") || isTablePath(path);
  }

  public static boolean isTablePath(String path) {
    return path.startsWith("table:");
  }

  static boolean isTemporary(String path) {
    return path.startsWith("#");
  }
}
