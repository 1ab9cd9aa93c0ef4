package dev.stoker.scan.resolve;

import dev.stoker.scan.ir.CacheReturningFunction;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.TypeNameUtils;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Selects the files that may call given cache-returning functions. Such a file contains the
 * function's name and a reference word: the name of the owner type, of a subclass, or of a member
 * of that type.
 */
public final class CallerFileSelector {
  /** Instance methods by the hash of their class's name. */
  private final Map<Integer, List<CacheReturningFunction>> functionsByOwnerHash = new HashMap<>();

  /** Functions by the hash of each of their reference words. */
  private final Map<Integer, Set<CacheReturningFunction>> functionsByReferenceHash =
      new HashMap<>();

  private final Set<CacheReturningFunction> overriddenFunctions = new HashSet<>();

  public CallerFileSelector(List<CacheReturningFunction> functions) {
    for (CacheReturningFunction function : functions) {
      indexFunctionsByReferencingName(function.ownerName(), List.of(function));
      if (function.isInstanceMethod()) {
        functionsByOwnerHash
            .computeIfAbsent(
                FileWordIndex.hashWord(function.ownerName()), hash -> new ArrayList<>())
            .add(function);
      }
    }
  }

  /** Whether {@code file} must be parsed and passed to {@link #indexSubclassesAndTypedMembers}. */
  public boolean mentionsClassOfCachingMethod(FileWordIndex file) {
    return !functionsByOwnerHash.isEmpty()
        && file.getWordHashes().anyMatch(functionsByOwnerHash::containsKey);
  }

  public void indexSubclassesAndTypedMembers(FileDeclarations file) {
    for (Routine routine : file.loweredFile.getRoutines()) {
      if (routine.category == Routine.Category.CLASS) {
        file.getBaseTypeNames(routine)
            .forEach(base -> indexSubclass(routine, getCachingMethodsOfClass(base)));
        routine.classParameters.forEach(
            field ->
                indexFunctionsByReferencingName(
                    field.name(), getCachingMethodsOfClass(field.type())));
      } else if (routine.isFunction()) {
        Stream.concat(
                Stream.of(routine.returnType),
                routine.getReturnedExprs().stream().map(CallerFileSelector::getConstructedTypeName))
            .filter(type -> routine.parent == null || !type.equals(routine.parent.name))
            .forEach(
                type ->
                    indexFunctionsByReferencingName(routine.name, getCachingMethodsOfClass(type)));
      }
      if (!routine.isFunction()) {
        for (Assignment field : routine.getBody().findSubexpressionsOfType(Assignment.class)) {
          String type =
              field.declaredType().isEmpty()
                  ? getConstructedTypeName(field.value())
                  : field.declaredType();
          indexFunctionsByReferencingName(
              field.target().toDottedName(), getCachingMethodsOfClass(type));
        }
      }
    }
  }

  private void indexSubclass(Routine type, List<CacheReturningFunction> inherited) {
    indexFunctionsByReferencingName(type.name, inherited);
    inherited.stream()
        .filter(function -> type.functionsByName.containsKey(function.callName()))
        .forEach(overriddenFunctions::add);
  }

  /** Returns the name at the root of a call chain, which is a type if that is a constructor. */
  private static String getConstructedTypeName(Expr value) {
    Expr root = value.getChainRoot();
    return root instanceof Expr.Call call ? call.name() : root.toDottedName();
  }

  private List<CacheReturningFunction> getCachingMethodsOfClass(String type) {
    String name = TypeNameUtils.getSimpleName(type).replaceAll("[\"']", "");
    return functionsByOwnerHash.getOrDefault(FileWordIndex.hashWord(name), List.of());
  }

  private void indexFunctionsByReferencingName(
      String word, List<CacheReturningFunction> functions) {
    if (!functions.isEmpty()) {
      functionsByReferenceHash
          .computeIfAbsent(FileWordIndex.hashWord(word), hash -> new HashSet<>())
          .addAll(functions);
    }
  }

  /**
   * Whether a direct subclass overrides {@code function}, so that a call may dispatch elsewhere.
   */
  public boolean isOverridden(CacheReturningFunction function) {
    return overriddenFunctions.contains(function);
  }

  public boolean mayCallCacheReturningFunction(FileWordIndex file) {
    return file.usesSpark
        && file.getWordHashes()
            .anyMatch(
                wordHash ->
                    functionsByReferenceHash.getOrDefault(wordHash, Set.of()).stream()
                        .anyMatch(
                            function ->
                                !function.file().equals(file.path)
                                    && file.containsWordHash(
                                        FileWordIndex.hashWord(function.callName()))));
  }
}
