package dev.stoker.doctor.model;

import dev.stoker.core.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.regex.Pattern;

/**
 * A maximum heap size that the user set.
 *
 * @param bytes empty if the build computes the size at run time
 * @param resizeFix maps a size in bytes to the fix that changes this setting to it
 */
public record HeapSetting(TextSpan definition, OptionalLong bytes, LongFunction<String> resizeFix) {
  private static final Pattern MAX_HEAP_FLAG =
      Pattern.compile("(?:-Xmx|MaxHeapSize=)([^\\s\"',\\]]*)");
  private static final Pattern RAM_PERCENTAGE_FLAG =
      Pattern.compile("MaxRAMPercentage=(\\d{1,3}(?:\\.\\d+)?)");

  /** Parses a size such as {@code 2g}. A number without a suffix is in {@code defaultUnitBytes}. */
  public static HeapSetting parseSize(VariableExpandedText size, long defaultUnitBytes) {
    TextSpan definition = size.getDefiningSourceSpan();
    return new HeapSetting(
        definition,
        Bytes.parse(size.text(), defaultUnitBytes),
        bytes ->
            FixFormatter.formatReplacement(
                definition,
                defaultUnitBytes == Bytes.MB ? "" + bytes / Bytes.MB : Bytes.formatForJvm(bytes)));
  }

  /**
   * Returns the effective setting. Any {@code -Xmx} overrides {@code MaxRAMPercentage}.
   *
   * @param options JVM options, lowest precedence first
   */
  public static Optional<HeapSetting> findInJvmOptions(
      List<TextSpan> options, BuildVariables variables, HostEnvironment host) {
    List<TextSpan> sourceSpans = new ArrayList<>();
    Optional<HeapSetting> maxHeap = Optional.empty();
    for (TextSpan option : options) {
      VariableExpandedText value = variables.expandReferences(option);
      sourceSpans.addAll(value.sourceSpans());
      Optional<String> effectiveSize =
          MAX_HEAP_FLAG
              .matcher(value.text())
              .results()
              .map(match -> match.group(1))
              .reduce((earlier, later) -> later);
      for (TextSpan sourceSpan : value.sourceSpans()) {
        for (TextSpan sizeSpan : sourceSpan.findCaptures(MAX_HEAP_FLAG)) {
          VariableExpandedText size = variables.expandReferences(sizeSpan);
          if (effectiveSize.equals(Optional.of(size.text()))) {
            maxHeap = Optional.of(parseSize(size, 1));
          }
        }
      }
    }
    long limitBytes = host.memoryLimit().bytes();
    return maxHeap.or(
        () ->
            TextSpan.findLastCapture(sourceSpans, RAM_PERCENTAGE_FLAG)
                .map(percentage -> parseMaxRamPercentage(percentage, limitBytes)));
  }

  private static HeapSetting parseMaxRamPercentage(TextSpan percentage, long limitBytes) {
    return new HeapSetting(
        percentage,
        OptionalLong.of((long) (limitBytes * Double.parseDouble(percentage.getText()) / 100)),
        bytes ->
            FixFormatter.formatReplacement(
                percentage, Math.max(1, bytes * 100 / limitBytes) + ".0"));
  }
}
