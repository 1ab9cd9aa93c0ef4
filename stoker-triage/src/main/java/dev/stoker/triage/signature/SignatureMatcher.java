package dev.stoker.triage.signature;

import dev.stoker.core.signature.LogSignature;
import dev.stoker.core.signature.SignatureSearch;
import dev.stoker.triage.input.LogLine;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds a quote and an excerpt to each match that {@link SignatureSearch} finds in one input. */
public final class SignatureMatcher {
  private static final Pattern MESSAGE_PREFIX =
      Pattern.compile("> |Caused by: |Exception in thread \"[^\"]*\" ");

  private final SignatureSearch search = new SignatureSearch();

  /** Returns the signatures whose text and pattern match. The caller checks their stack frames. */
  List<SignatureMatch> findCandidateMatchesInLine(LogLine line) {
    List<SignatureSearch.Match> matches = search.findMatches(line.text());
    if (matches.isEmpty()) {
      return List.of();
    }
    List<SignatureMatch> candidates = new ArrayList<>();
    for (SignatureSearch.Match match : matches) {
      LogLine excerpt = line.toExcerptAt(match.offset());
      String quote = extractErrorMessageExcerpt(match.signature(), excerpt.text());
      candidates.add(
          new SignatureMatch(
              match.kindId(),
              match.kind(),
              match.signature(),
              quote,
              excerpt,
              search.getSeenRequiredAndHarmlessTexts()));
    }
    return candidates;
  }

  private String extractErrorMessageExcerpt(LogSignature signature, String excerpt) {
    String regex = signature.pattern();
    if (regex != null) {
      Matcher quote = getPattern(regex).matcher(excerpt);
      if (quote.groupCount() > 0 && quote.find()) {
        return quote.group(1);
      }
    }
    Matcher prefix = MESSAGE_PREFIX.matcher(excerpt);
    return prefix.lookingAt() ? excerpt.substring(prefix.end()) : excerpt;
  }

  Pattern getPattern(String regex) {
    return search.getPattern(regex);
  }
}
