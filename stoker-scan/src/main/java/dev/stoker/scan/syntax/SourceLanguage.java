package dev.stoker.scan.syntax;

import dev.stoker.core.UsageException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.treesitter.TSLanguage;
import org.treesitter.TSSymbolType;
import org.treesitter.TreeSitterJava;
import org.treesitter.TreeSitterPython;
import org.treesitter.TreeSitterScala;

/** The supported languages. Each loads its native grammar on first use. */
public enum SourceLanguage {
  JAVA,
  SCALA,
  PYTHON;

  /** A grammar, and the names of its node types and fields by their ids. */
  record Grammar(
      TSLanguage treeSitterLanguage,
      List<String> nodeTypes,
      Set<Integer> namedNodeTypeIds,
      List<String> fieldNames) {
    static Grammar of(TSLanguage treeSitterLanguage) {
      return new Grammar(
          treeSitterLanguage,
          IntStream.range(0, treeSitterLanguage.symbolCount())
              .mapToObj(treeSitterLanguage::symbolName)
              .toList(),
          IntStream.range(0, treeSitterLanguage.symbolCount())
              .filter(id -> treeSitterLanguage.symbolType(id) == TSSymbolType.TSSymbolTypeRegular)
              .boxed()
              .collect(Collectors.toSet()),
          IntStream.rangeClosed(0, treeSitterLanguage.fieldCount())
              .mapToObj(id -> id == 0 ? "" : treeSitterLanguage.fieldNameForId(id))
              .toList());
    }
  }

  private static final Map<SourceLanguage, Grammar> GRAMMAR_CACHE = new HashMap<>();

  public static Optional<SourceLanguage> fromFileName(Path file) {
    String name = String.valueOf(file.getFileName());
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".java" -> Optional.of(JAVA);
      case ".scala" -> Optional.of(SCALA);
      case ".py" -> Optional.of(PYTHON);
      default -> Optional.empty();
    };
  }

  Grammar getGrammar() {
    synchronized (GRAMMAR_CACHE) {
      return GRAMMAR_CACHE.computeIfAbsent(this, SourceLanguage::loadGrammar);
    }
  }

  private Grammar loadGrammar() {
    try {
      return Grammar.of(
          switch (this) {
            case JAVA -> new TreeSitterJava();
            case SCALA -> new TreeSitterScala();
            case PYTHON -> new TreeSitterPython();
          });
    } catch (LinkageError e) {
      throw new UsageException(
          "The native parser library cannot be loaded from java.io.tmpdir="
              + System.getProperty("java.io.tmpdir")
              + " ("
              + Objects.requireNonNullElse(e.getCause(), e).getMessage()
              + "). Set JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=DIR to a writable directory that allows"
              + " executable files.");
    }
  }
}
