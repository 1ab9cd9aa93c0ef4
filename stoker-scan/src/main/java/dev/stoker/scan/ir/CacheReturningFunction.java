package dev.stoker.scan.ir;

import java.nio.file.Path;

/**
 * A function that always returns a cached DataFrame, which only its caller can release.
 *
 * @param startOffset the byte offset of its declaration in {@code file}
 * @param qualifiedName its name in messages
 * @param callName the identifier at a call site; for a Scala {@code apply}, the object's name
 * @param ownerName its class or object; for a module-level function, its own name
 * @param resultRelation whether the result is the cached DataFrame or contains it
 */
public record CacheReturningFunction(
    Path file,
    int startOffset,
    String qualifiedName,
    String callName,
    String ownerName,
    boolean isInstanceMethod,
    VariableCacheRelation resultRelation) {
  public static CacheReturningFunction of(
      Path file, Routine function, VariableCacheRelation resultRelation) {
    Routine parent = function.parent;
    Routine owner = parent != null && parent.category == Routine.Category.CLASS ? parent : function;
    boolean isStatic =
        owner == function || owner.isScalaObject || function.header.contains("static ");
    String callName =
        owner.isScalaObject && function.name.equals("apply") ? owner.name : function.name;
    return new CacheReturningFunction(
        file,
        function.startOffset,
        function.getQualifiedName(),
        callName,
        owner.name,
        !isStatic,
        resultRelation);
  }
}
