package dev.stoker.core.signature;

import dev.stoker.core.KindCatalogue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the signatures whose text and pattern match the lines of one input. It does not check stack
 * frames. A test JVM loads it only after a failure.
 */
public final class SignatureSearch {
  /** The text of {@code signature} starts at {@code offset} in the line. */
  public record Match(String kindId, LogKindDefinition kind, LogSignature signature, int offset) {}

  private record Rule(String kindId, LogKindDefinition kind, LogSignature signature) {}

  /** A pattern is applied to this many characters around the text, which bounds its run time. */
  private static final int PATTERN_WINDOW_LENGTH = 1000;

  private static final List<Rule> RULES = loadRules();

  /** The text of each rule, at the rule's index, then the context texts that rules depend on. */
  private static final List<String> SEARCH_TEXTS = listSearchTexts();

  private static final MultiStringSearch SEARCH = new MultiStringSearch(SEARCH_TEXTS);

  private final Map<String, Pattern> patternCache = new HashMap<>();
  private final Set<String> seenContextTexts = new HashSet<>();
  private final Set<String> seenContextTextsView = Collections.unmodifiableSet(seenContextTexts);

  private static List<Rule> loadRules() {
    List<Rule> rules = new ArrayList<>();
    for (LogKindDefinition.CatalogEntry entry :
        KindCatalogue.readEntries(LogKindDefinition.CatalogEntry[].class)) {
      LogKindDefinition kind = entry.log();
      if (kind != null) {
        for (LogSignature signature : kind.signatures()) {
          rules.add(new Rule(entry.id(), kind, signature));
        }
      }
    }
    return List.copyOf(rules);
  }

  private static List<String> listSearchTexts() {
    List<String> texts = new ArrayList<>();
    Set<String> contextTexts = new HashSet<>();
    for (Rule rule : RULES) {
      texts.add(rule.signature.text());
      contextTexts.addAll(rule.signature.requiredTexts());
      contextTexts.addAll(rule.signature.harmlessWith());
    }
    texts.addAll(contextTexts);
    return List.copyOf(texts);
  }

  /** Whether a line of {@code error} matches a signature of the kind {@code kindId}. */
  public static boolean matchesKind(String kindId, String error) {
    SignatureSearch search = new SignatureSearch();
    return error
        .lines()
        .flatMap(line -> search.findMatches(line).stream())
        .anyMatch(match -> match.kindId.equals(kindId));
  }

  /**
   * Returns the first signature whose {@code repeatedFrames} match a stack trace in {@code error}.
   */
  public static @Nullable LogSignature findByRepeatedFrames(String error) {
    SignatureSearch search = new SignatureSearch();
    List<Match> candidates = List.of();
    int[] frameCounts = {};
    for (String line : error.lines().toList()) {
      if (!line.strip().startsWith("at ")) {
        candidates = search.findMatches(line);
        frameCounts = new int[candidates.size()];
        continue;
      }
      for (int i = 0; i < candidates.size(); i++) {
        LogSignature signature = candidates.get(i).signature;
        if (signature.matchesRepeatedFrame(line)
            && ++frameCounts[i] == LogSignature.MIN_REPEATED_FRAME_COUNT) {
          return signature;
        }
      }
    }
    return null;
  }

  /** Returns the matches in catalog order, and records the context texts in {@code line}. */
  public List<Match> findMatches(String line) {
    List<MultiStringSearch.Occurrence> occurrences = SEARCH.findOccurrences(line);
    if (occurrences.isEmpty()) {
      return List.of();
    }
    List<Match> matches = new ArrayList<>();
    for (MultiStringSearch.Occurrence occurrence : occurrences) {
      if (occurrence.textIndex() >= RULES.size()) {
        seenContextTexts.add(SEARCH_TEXTS.get(occurrence.textIndex()));
        continue;
      }
      Rule rule = RULES.get(occurrence.textIndex());
      if (matchesPattern(rule.signature, line, occurrence.offset())) {
        matches.add(new Match(rule.kindId, rule.kind, rule.signature, occurrence.offset()));
      }
    }
    return matches;
  }

  /** A live view of the {@code requiredTexts} and {@code harmlessWith} texts found so far. */
  public Set<String> getSeenRequiredAndHarmlessTexts() {
    return seenContextTextsView;
  }

  /** Compiles {@code regex} on first use. */
  public Pattern getPattern(String regex) {
    return patternCache.computeIfAbsent(regex, Pattern::compile);
  }

  private boolean matchesPattern(LogSignature signature, String line, int offset) {
    String regex = signature.pattern();
    if (regex == null) {
      return true;
    }
    int start = Math.max(0, offset - PATTERN_WINDOW_LENGTH / 2);
    String window = line.substring(start, Math.min(line.length(), start + PATTERN_WINDOW_LENGTH));
    return getPattern(regex).matcher(window.strip()).find();
  }
}
