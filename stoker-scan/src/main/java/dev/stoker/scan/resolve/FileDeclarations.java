package dev.stoker.scan.resolve;

import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.syntax.SourceLanguage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The package, imports and type declarations of one parsed file. */
public final class FileDeclarations {
  private static final Pattern JVM_BASE =
      Pattern.compile("(?:\\b(?:extends|with|implements)\\s|,)\\s*+([\\w.]++)");
  private static final Pattern PYTHON_BASE = Pattern.compile("[(,]\\s*+([\\w.]++)(?!\\s*=)");

  final Path path;
  final LoweredFile loweredFile;
  final SourceLanguage language;
  final String packageName;
  final ImportTable imports;
  final Routine topLevel;

  FileDeclarations(Path path, LoweredFile loweredFile) {
    this.path = path;
    this.loweredFile = loweredFile;
    this.language = loweredFile.source.language;
    this.packageName =
        language == SourceLanguage.PYTHON ? "" : ImportTable.parsePackageName(loweredFile.source);
    this.imports = new ImportTable(path, loweredFile.source);
    this.topLevel = loweredFile.getRoutines().get(0);
  }

  /** Returns the classes, traits and objects named {@code name}. */
  List<Routine> getTypesNamed(String name) {
    List<Routine> declared = new ArrayList<>(loweredFile.getClassesNamed(name));
    // An anonymous class has the name of its base type and an empty header.
    declared.removeIf(type -> type.header.isEmpty());
    return declared;
  }

  /** Returns the base types of {@code type} as written in its header. */
  List<String> getBaseTypeNames(Routine type) {
    String header = type.header;
    boolean isPython = language == SourceLanguage.PYTHON;
    String baseClause =
        isPython ? header.substring(header.lastIndexOf("class ") + 1) : blankBracketedText(header);
    return (isPython ? PYTHON_BASE : JVM_BASE)
        .matcher(baseClause)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static String blankBracketedText(String header) {
    StringBuilder result = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < header.length(); i++) {
      char c = header.charAt(i);
      depth += c == '(' || c == '[' || (c == '<' && !header.startsWith("<:", i)) ? 1 : 0;
      result.append(depth == 0 ? c : ' ');
      boolean isClosingBracket =
          c == ')' || c == ']' || (c == '>' && header.charAt(Math.max(0, i - 1)) != '=');
      depth -= isClosingBracket && depth > 0 ? 1 : 0;
    }
    return result.toString();
  }
}
