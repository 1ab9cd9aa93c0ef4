package dev.stoker.scan.resolve;

import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Resolves names to classes, objects and modules. An ambiguous name resolves to empty. */
final class SymbolResolver {
  private static final int MAX_REEXPORTS = 4;
  private static final int MAX_BASE_TYPES = 64;

  /** A class, a Scala object or the top level of a file. */
  record Namespace(FileDeclarations file, Routine routine) {}

  /** A name declared in {@code owner}: a class, its companion object or a function. */
  record Symbol(Namespace owner, String name) {
    /** {@code preferCompanion} selects between a Scala class and its companion object. */
    Optional<Namespace> resolveType(boolean preferCompanion) {
      FileDeclarations file = owner.file();
      if (name.isEmpty()) {
        return Optional.of(owner);
      }
      List<Routine> candidates = file.getTypesNamed(name);
      return findOnlyDistinctElement(
              candidates.stream()
                  .filter(type -> candidates.size() == 1 || type.isScalaObject == preferCompanion))
          .map(type -> new Namespace(file, type));
    }
  }

  private record SymbolReference(FileDeclarations file, String dottedName) {}

  private final ProjectIndex projectIndex;
  private final Map<SymbolReference, Optional<Symbol>> symbolCache = new HashMap<>();
  private final Map<Namespace, List<Namespace>> baseTypeCache = new HashMap<>();

  SymbolResolver(ProjectIndex projectIndex) {
    this.projectIndex = projectIndex;
  }

  static <T> Optional<T> findOnlyDistinctElement(Stream<T> candidates) {
    List<T> firstTwo = candidates.distinct().limit(2).toList();
    return firstTwo.size() == 1 ? Optional.of(firstTwo.get(0)) : Optional.empty();
  }

  /** Resolves a type annotation such as {@code a.Graph[V]} or {@code "Graph"}. */
  Optional<Namespace> resolveDeclaredType(FileDeclarations file, String typeName) {
    String dottedName = typeName.replaceAll("[\"']", "").replaceFirst("(?s)(<|\\[(?!])).*", "");
    return resolveSymbol(file, dottedName).flatMap(symbol -> symbol.resolveType(false));
  }

  Optional<Symbol> resolveSymbol(FileDeclarations file, String dottedName) {
    return symbolCache.computeIfAbsent(
        new SymbolReference(file, dottedName), key -> resolveSymbol(file, dottedName, 0));
  }

  private Optional<Symbol> resolveSymbol(FileDeclarations file, String dottedName, int depth) {
    int dot = dottedName.indexOf('.');
    String firstSegment = dot < 0 ? dottedName : dottedName.substring(0, dot);
    String suffix = dottedName.substring(firstSegment.length());
    String importedName = file.imports.qualifiedNames.get(firstSegment);
    if (firstSegment.isEmpty() || depth > MAX_REEXPORTS) {
      return Optional.empty();
    } else if (!file.getTypesNamed(firstSegment).isEmpty()
        || file.topLevel.functionsByName.containsKey(firstSegment)) {
      return importedName != null && dot < 0 && file.language == SourceLanguage.PYTHON
          ? Optional.empty()
          : resolveNestedName(new Symbol(new Namespace(file, file.topLevel), firstSegment), suffix);
    } else if (importedName != null) {
      return importedName.isEmpty()
          ? Optional.empty()
          : resolveQualifiedName(file, importedName + suffix, depth);
    }
    Optional<Symbol> qualifiedMatch =
        file.language == SourceLanguage.PYTHON
            ? Optional.empty()
            : resolveQualifiedName(file, dottedName, depth);
    return qualifiedMatch.or(
        () ->
            findOnlyDistinctElement(
                file.imports.wildcardPrefixes.stream()
                    .flatMap(
                        prefix ->
                            resolveQualifiedName(file, prefix + "." + dottedName, depth)
                                .stream())));
  }

  /** Resolves a name that is fully qualified or relative to the package of {@code file}. */
  private Optional<Symbol> resolveQualifiedName(
      FileDeclarations file, String dottedName, int depth) {
    if (file.language != SourceLanguage.PYTHON) {
      return resolveJvmName(file.packageName + "." + dottedName)
          .or(() -> resolveJvmName(dottedName));
    }
    return resolvePythonName(dottedName, depth);
  }

  private Optional<Symbol> resolveJvmName(String dottedName) {
    for (int dot = dottedName.indexOf('.'); dot >= 0; dot = dottedName.indexOf('.', dot + 1)) {
      int next = dottedName.indexOf('.', dot + 1);
      String name = dottedName.substring(dot + 1, next < 0 ? dottedName.length() : next);
      Optional<FileDeclarations> file =
          projectIndex.findDeclaringFile(dottedName.substring(0, dot), name);
      if (file.isPresent()) {
        Symbol type = new Symbol(new Namespace(file.get(), file.get().topLevel), name);
        return resolveNestedName(type, next < 0 ? "" : dottedName.substring(next));
      }
    }
    return Optional.empty();
  }

  private Optional<Symbol> resolvePythonName(String dottedName, int depth) {
    for (int end = dottedName.length(); end > 0; end = dottedName.lastIndexOf('.', end - 1)) {
      Optional<FileDeclarations> module =
          projectIndex.findPythonModuleDeclarations(dottedName.substring(0, end));
      if (module.isPresent()) {
        return end == dottedName.length()
            ? Optional.of(new Symbol(new Namespace(module.get(), module.get().topLevel), ""))
            : resolveSymbol(module.get(), dottedName.substring(end + 1), depth + 1);
      }
    }
    return Optional.empty();
  }

  /** Resolves a {@code suffix} such as {@code .Inner.function} relative to {@code start}. */
  private static Optional<Symbol> resolveNestedName(Symbol start, String suffix) {
    if (suffix.isEmpty()) {
      return Optional.of(start);
    }
    int dot = suffix.indexOf('.', 1);
    String name = suffix.substring(1, dot < 0 ? suffix.length() : dot);
    return start
        .resolveType(true)
        .filter(
            type ->
                type.routine().functionsByName.containsKey(name)
                    || type.file().getTypesNamed(name).stream()
                        .anyMatch(nested -> nested.parent == type.routine()))
        .flatMap(
            type -> resolveNestedName(new Symbol(type, name), suffix.substring(name.length() + 1)));
  }

  /**
   * Returns {@code type} if it defines {@code functionName}, or else the unique base type that
   * does.
   */
  Optional<Namespace> findTypeDefiningFunction(Namespace type, String functionName) {
    return findTypeDefiningFunction(type, functionName, new HashSet<>());
  }

  private Optional<Namespace> findTypeDefiningFunction(
      Namespace type, String functionName, Set<Namespace> visited) {
    if (type.routine().functionsByName.containsKey(functionName)) {
      return Optional.of(type);
    }
    List<Namespace> definingTypes = new ArrayList<>();
    if (visited.add(type) && visited.size() < MAX_BASE_TYPES) {
      getBaseTypes(type)
          .forEach(
              base ->
                  findTypeDefiningFunction(base, functionName, visited)
                      .ifPresent(definingTypes::add));
    }
    return findOnlyDistinctElement(definingTypes.stream());
  }

  private List<Namespace> getBaseTypes(Namespace type) {
    return baseTypeCache.computeIfAbsent(
        type,
        key ->
            type.file().getBaseTypeNames(type.routine()).stream()
                .flatMap(name -> resolveDeclaredType(type.file(), name).stream())
                .toList());
  }
}
