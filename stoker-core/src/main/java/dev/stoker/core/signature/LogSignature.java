package dev.stoker.core.signature;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One pattern that identifies a kind in a log: an element of {@code log.signatures} in {@code
 * kinds.json}.
 *
 * @param text a substring of the line; the whole line if shorter than {@code
 *     MultiStringSearch.MIN_SUBSTRING_LENGTH}
 * @param pattern a regular expression that must also match; its optional group is the text to quote
 * @param frames one of these must occur in the error's stack trace or thread name
 * @param topFrame the first frame outside the JDK and the Scala library must start with one of
 *     these
 * @param repeatedFrames identifies a recursion: {@link #MIN_REPEATED_FRAME_COUNT} frames must each
 *     contain one of these. The first signature to reach that count overrides all others
 * @param detailPattern a regular expression that selects more evidence from the following lines
 * @param requiredTexts one of these must occur anywhere in the same input
 * @param harmlessWith if one of these occurs in the input, a match outside a failure is ignored
 * @param buildStep applies only to an error in the build tool's own process
 * @param atImport applies only while pytest imports a test module or a conftest
 * @param followsEarlierFailure the root cause occurred before the test that reports this error
 * @param fix overrides the kind's fix
 */
public record LogSignature(
    String text,
    @Nullable String pattern,
    List<String> frames,
    List<String> topFrame,
    List<String> repeatedFrames,
    @SerializedName("detail") @Nullable String detailPattern,
    @SerializedName("given") List<String> requiredTexts,
    List<String> harmlessWith,
    boolean buildStep,
    boolean atImport,
    @SerializedName("aftermath") boolean followsEarlierFailure,
    @Nullable String fix) {

  /** More than the calls at the top of a stack trace that are not part of the recursion. */
  public static final int MIN_REPEATED_FRAME_COUNT = 16;

  public LogSignature {
    repeatedFrames = Objects.requireNonNullElse(repeatedFrames, List.of());
    frames = Objects.requireNonNullElse(frames, List.of());
    topFrame = Objects.requireNonNullElse(topFrame, List.of());
    requiredTexts = Objects.requireNonNullElse(requiredTexts, List.of());
    harmlessWith = Objects.requireNonNullElse(harmlessWith, List.of());
  }

  public boolean requiresStackTrace() {
    return !frames.isEmpty() || !topFrame.isEmpty() || !repeatedFrames.isEmpty();
  }

  /** Whether {@code frame} contains one of {@code repeatedFrames}. */
  public boolean matchesRepeatedFrame(String frame) {
    for (String repeatedFrame : repeatedFrames) {
      if (frame.contains(repeatedFrame)) {
        return true;
      }
    }
    return false;
  }
}
