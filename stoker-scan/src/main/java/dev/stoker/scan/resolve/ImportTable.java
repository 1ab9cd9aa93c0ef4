package dev.stoker.scan.resolve;

import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The imports of a file, including those inside functions. */
final class ImportTable {
  private static final Pattern PACKAGE_CLAUSE =
      Pattern.compile("package ++(?!object\\b)([\\w.]++)");
  private static final Pattern JVM_IMPORT =
      Pattern.compile("(?m)^[ \\t]*+import ++(?:static ++)?([\\w.*]++)(?:\\{([^{}]*+)})?");
  private static final Pattern PYTHON_IMPORT =
      Pattern.compile(
          "(?m)^[ \\t]*+(?:from ++([\\w.]++) ++)?import ++(?:\\(([^()]*+)\\)|([^\\n#]++))");
  private static final Pattern IMPORT_ITEM =
      Pattern.compile("([\\w.*]++)(?:(?: ++as ++| *+=> *+)(\\w++))?");

  /** Maps an imported name to its qualified name, or to empty if two imports conflict. */
  final Map<String, String> qualifiedNames = new HashMap<>();

  /** The packages, classes and modules that are imported with a wildcard. */
  final Set<String> wildcardPrefixes = new LinkedHashSet<>();

  ImportTable(Path file, SourceText source) {
    boolean isPython = source.language == SourceLanguage.PYTHON;
    Matcher statement =
        (isPython ? PYTHON_IMPORT : JVM_IMPORT)
            .matcher(source.latin1Text.replace("\u00EF\u00BB\u00BF", ""));
    while (statement.find()) {
      String qualifier = statement.group(1);
      String selectors = statement.group(2);
      if (isPython) {
        String items = selectors == null ? statement.group(3) : selectors.replaceAll("#.*", "");
        addImports(qualifier == null ? "" : toAbsoluteModuleName(qualifier, file) + ".", items);
      } else if (selectors == null) {
        int nameStart = qualifier.lastIndexOf('.') + 1;
        addImports(qualifier.substring(0, nameStart), qualifier.substring(nameStart));
      } else {
        addImports(qualifier, selectors);
      }
    }
  }

  private void addImports(String prefix, String items) {
    for (Matcher item = IMPORT_ITEM.matcher(items); item.find(); ) {
      String name = item.group(1);
      String alias = item.group(2);
      if (name.equals("*") || name.equals("_")) {
        wildcardPrefixes.add(prefix.replaceFirst("\\.$", ""));
      } else {
        // Python's `import a.b` binds `a`.
        String boundName = alias == null ? name.replaceFirst("\\..*", "") : alias;
        qualifiedNames.merge(
            boundName, prefix + (alias == null ? boundName : name), (a, b) -> a.equals(b) ? a : "");
      }
    }
  }

  /** Converts a relative Python import to the format of {@link #convertPathToModuleName}. */
  private static String toAbsoluteModuleName(String qualifier, Path file) {
    Path base = file;
    int dotCount = 0;
    for (;
        dotCount < qualifier.length()
            && qualifier.charAt(dotCount) == '.'
            && base.getParent() != null;
        dotCount++) {
      base = base.getParent();
    }
    String relativeName = qualifier.substring(dotCount);
    return dotCount == 0
        ? qualifier
        : convertPathToModuleName(base) + (relativeName.isEmpty() ? "" : "." + relativeName);
  }

  /** Returns the dotted name of a Python file or directory, from the file system root. */
  static String convertPathToModuleName(Path path) {
    return SourceText.toPortablePath(path)
        .replaceFirst("(/__init__)?\\.py$", "")
        .replace('.', '-')
        .replace('/', '.');
  }

  /** Returns the package of a Java or Scala file, joining Scala's chained package clauses. */
  static String parsePackageName(SourceText source) {
    String text = source.latin1Text;
    StringBuilder packageName = new StringBuilder();
    Matcher clause = PACKAGE_CLAUSE.matcher(text);
    for (int offset = text.indexOf("package ");
        offset >= 0;
        offset = text.indexOf("package ", offset + 1)) {
      boolean startsLine =
          offset == 0 || source.bytes[offset - 1] == '\n' || source.bytes[offset - 1] < 0;
      if (startsLine && clause.region(offset, text.length()).lookingAt()) {
        packageName.append(packageName.isEmpty() ? "" : ".").append(clause.group(1));
      }
    }
    return packageName.toString();
  }
}
