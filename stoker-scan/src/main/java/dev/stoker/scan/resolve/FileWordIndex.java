package dev.stoker.scan.resolve;

import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** A compact index of one file's identifiers, used to select files for cross-file analysis. */
public final class FileWordIndex {
  private static final Set<Integer> TYPE_KEYWORD_HASHES =
      Set.copyOf(
          Set.of("class", "object", "trait", "interface", "record", "enum").stream()
              .map(FileWordIndex::hashWord)
              .toList());

  public final Path path;
  final SourceLanguage language;
  final boolean usesSpark;

  /** The JVM package, or empty. */
  final String packageName;

  /** The names that follow a keyword such as {@code class}, including in comments. */
  final Set<String> declaredTypeNames = new HashSet<>();

  /** Sorted. A hash collision only causes an unnecessary parse. */
  private final int[] wordHashes;

  public FileWordIndex(Path path, SourceText source) {
    this.path = path;
    this.language = source.language;
    this.usesSpark = source.usesSpark();
    this.packageName =
        language == SourceLanguage.PYTHON ? "" : ImportTable.parsePackageName(source);
    IntStream.Builder hashes = IntStream.builder();
    byte[] bytes = source.bytes;
    int wordStart = 0;
    int hash = 0;
    int previousHash = 0;
    for (int i = 0; i <= bytes.length; i++) {
      if (i < bytes.length && SourceText.isIdentifierByte(bytes[i])) {
        hash = bytes[i] < 0 ? hash : 31 * hash + bytes[i];
        continue;
      }
      if (i > wordStart) {
        hashes.add(hash);
        if (bytes[wordStart] <= 'Z' && TYPE_KEYWORD_HASHES.contains(previousHash)) {
          declaredTypeNames.add(source.getText(wordStart, i));
        }
        previousHash = hash;
      }
      wordStart = i + 1;
      hash = 0;
    }
    this.wordHashes = sortAndDeduplicate(hashes.build().toArray());
  }

  private static int[] sortAndDeduplicate(int[] hashes) {
    Arrays.sort(hashes);
    int distinctCount = 0;
    for (int hash : hashes) {
      if (distinctCount == 0 || hashes[distinctCount - 1] != hash) {
        hashes[distinctCount++] = hash;
      }
    }
    return Arrays.copyOf(hashes, distinctCount);
  }

  /** Hashes only ASCII characters, so that UTF-8 bytes and strings have equal hashes. */
  static int hashWord(String word) {
    return word.chars().filter(c -> c < 128).reduce(0, (hash, c) -> 31 * hash + c);
  }

  IntStream getWordHashes() {
    return Arrays.stream(wordHashes);
  }

  boolean containsWordHash(int hash) {
    return Arrays.binarySearch(wordHashes, hash) >= 0;
  }
}
