package dev.stoker.core.signature;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds many fixed strings in a line while reading only half of the line's characters.
 *
 * <p>The line is sampled every {@code STRIDE} characters. Every occurrence of a string contains one
 * whole sample that starts within its first {@code STRIDE} characters, so the hash table indexes
 * each string under those {@code STRIDE} samples. Unlike an automaton, the table has a negligible
 * construction cost, which matters for small logs.
 */
final class MultiStringSearch {
  private static final int SAMPLE_LENGTH = 4;
  private static final int STRIDE = 8;
  private static final int TABLE_BITS = 15;

  /** A shorter string matches only a whole line. */
  static final int MIN_SUBSTRING_LENGTH = SAMPLE_LENGTH + STRIDE - 1;

  /** The string at {@code textIndex} in the search list starts at {@code offset} in the line. */
  record Occurrence(int textIndex, int offset) {}

  private record TableEntry(
      int textIndex, String text, int sampleOffset, @Nullable TableEntry next) {}

  private final @Nullable TableEntry[] table = new TableEntry[1 << TABLE_BITS];
  private final List<String> texts;

  MultiStringSearch(List<String> texts) {
    this.texts = texts;
    for (int index = 0; index < texts.size(); index++) {
      String text = texts.get(index);
      for (int offset = 0; offset < STRIDE && text.length() >= MIN_SUBSTRING_LENGTH; offset++) {
        int hash = hashSample(text, offset);
        table[hash] = new TableEntry(index, text, offset, table[hash]);
      }
    }
  }

  /** Returns the first occurrence of each string, sorted by {@code textIndex}. */
  List<Occurrence> findOccurrences(String line) {
    if (line.length() < MIN_SUBSTRING_LENGTH) {
      int index = texts.indexOf(line);
      return index < 0 ? List.of() : List.of(new Occurrence(index, 0));
    }
    List<Occurrence> occurrences = List.of();
    for (int offset = 0; offset + SAMPLE_LENGTH <= line.length(); offset += STRIDE) {
      for (TableEntry entry = table[hashSample(line, offset)]; entry != null; entry = entry.next) {
        if (line.startsWith(entry.text, offset - entry.sampleOffset)) {
          occurrences =
              insertIfAbsent(
                  occurrences, new Occurrence(entry.textIndex, offset - entry.sampleOffset));
        }
      }
    }
    return occurrences;
  }

  private static List<Occurrence> insertIfAbsent(List<Occurrence> sorted, Occurrence occurrence) {
    int index = 0;
    while (index < sorted.size() && sorted.get(index).textIndex < occurrence.textIndex) {
      index++;
    }
    // The existing occurrence starts earlier: samples ascend, and each chain's sampleOffset
    // descends.
    if (index < sorted.size() && sorted.get(index).textIndex == occurrence.textIndex) {
      return sorted;
    }
    List<Occurrence> copy = new ArrayList<>(sorted);
    copy.add(index, occurrence);
    return copy;
  }

  private static int hashSample(String text, int offset) {
    int sample =
        text.charAt(offset) << 24
            ^ text.charAt(offset + 1) << 16
            ^ text.charAt(offset + 2) << 8
            ^ text.charAt(offset + 3);
    return (sample * 0x9E3779B1) >>> (32 - TABLE_BITS);
  }
}
