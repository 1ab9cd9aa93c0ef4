package dev.stoker.scan.resolve;

import dev.stoker.scan.ir.CacheReturningFunction;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxTree;
import dev.stoker.scan.syntax.SyntaxTreeCache;
import dev.stoker.scan.syntax.UnscannableFileException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/**
 * Indexes the types, modules and cache-returning functions of all files, which it parses lazily.
 */
public final class ProjectIndex {
  /** A qualified type name with more candidate files than this is left unresolved. */
  private static final int MAX_DUPLICATE_DECLARATIONS = 8;

  private final Map<String, List<Path>> filesByTypeName = new HashMap<>();
  private final Map<String, List<Path>> filesByModuleName = new HashMap<>();
  private final Map<Path, AtomicReference<Optional<FileDeclarations>>> declarationsByFile =
      new ConcurrentHashMap<>();
  private final Map<Path, Map<Integer, CacheReturningFunction>> cacheReturningFunctions =
      new HashMap<>();
  private final Set<String> cacheReturningFunctionNames = new HashSet<>();

  private final SyntaxTreeCache treeCache;

  public ProjectIndex(List<FileWordIndex> wordIndexes, SyntaxTreeCache treeCache) {
    this.treeCache = treeCache;
    Set<Path> allFiles =
        wordIndexes.stream().map(wordIndex -> wordIndex.path).collect(Collectors.toSet());
    for (FileWordIndex wordIndex : wordIndexes) {
      if (wordIndex.language != SourceLanguage.PYTHON) {
        wordIndex.declaredTypeNames.forEach(
            name ->
                addToIndex(filesByTypeName, wordIndex.packageName + "." + name, wordIndex.path));
        continue;
      }
      String absoluteModuleName = ImportTable.convertPathToModuleName(wordIndex.path);
      addToIndex(filesByModuleName, absoluteModuleName, wordIndex.path);
      // Any ancestor directory without an __init__.py may be on sys.path.
      for (Path root = wordIndex.path.getParent(); root != null; root = root.getParent()) {
        if (root.getParent() != null && !allFiles.contains(root.resolve("__init__.py"))) {
          int start =
              Math.min(
                  absoluteModuleName.length(),
                  ImportTable.convertPathToModuleName(root).length() + 1);
          addToIndex(filesByModuleName, absoluteModuleName.substring(start), wordIndex.path);
        }
      }
    }
  }

  private static void addToIndex(Map<String, List<Path>> index, String name, Path file) {
    index.computeIfAbsent(name, key -> new ArrayList<>()).add(file);
  }

  /** Returns the file that declares a Java or Scala type, if exactly one does. */
  Optional<FileDeclarations> findDeclaringFile(String packageName, String name) {
    List<Path> files = filesByTypeName.getOrDefault(packageName + "." + name, List.of());
    return files.size() > MAX_DUPLICATE_DECLARATIONS
        ? Optional.empty()
        : SymbolResolver.findOnlyDistinctElement(
            files.stream()
                .flatMap(file -> getOrParseFileDeclarations(file).stream())
                .filter(declarations -> !declarations.getTypesNamed(name).isEmpty()));
  }

  /** Returns the file of Python module {@code name}, if exactly one matches. */
  Optional<FileDeclarations> findPythonModuleDeclarations(String name) {
    List<Path> files = filesByModuleName.getOrDefault(name, List.of());
    return files.size() == 1 ? getOrParseFileDeclarations(files.get(0)) : Optional.empty();
  }

  public Optional<FileDeclarations> getOrParseFileDeclarations(Path file) {
    AtomicReference<Optional<FileDeclarations>> cacheEntry =
        declarationsByFile.computeIfAbsent(file, key -> new AtomicReference<>());
    synchronized (cacheEntry) {
      Optional<FileDeclarations> cachedDeclarations = cacheEntry.get();
      Optional<FileDeclarations> declarations =
          cachedDeclarations == null ? parseDeclarations(file) : cachedDeclarations;
      cacheEntry.set(declarations);
      return declarations;
    }
  }

  private Optional<FileDeclarations> parseDeclarations(Path file) {
    try (SyntaxTree tree =
        treeCache.parseOrCopyCachedTree(
            file, SourceText.read(file, "", SourceLanguage.fromFileName(file).orElseThrow()))) {
      LoweredFile loweredFile = new LoweredFile(tree);
      loweredFile.detachFromSyntaxTree();
      return Optional.of(new FileDeclarations(file, loweredFile));
    } catch (IOException | UnscannableFileException e) {
      // Calls into this file stay unresolved. The file's own scan reports the error.
      return Optional.empty();
    }
  }

  /** Not thread-safe: call only between scan passes. */
  public void addCacheReturningFunction(CacheReturningFunction function) {
    cacheReturningFunctionNames.add(function.callName());
    cacheReturningFunctions
        .computeIfAbsent(function.file(), key -> new HashMap<>())
        .put(function.startOffset(), function);
  }

  Optional<CacheReturningFunction> findCacheReturningFunction(Path file, Routine function) {
    return Optional.ofNullable(
        cacheReturningFunctions.getOrDefault(file, Map.of()).get(function.startOffset));
  }

  boolean hasCacheReturningFunctionNamed(String name) {
    return cacheReturningFunctionNames.contains(name);
  }
}
