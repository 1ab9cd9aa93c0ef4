package dev.stoker.spark.broadcast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Bytes;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class BroadcastRelationSizeEstimatorTest {
  /**
   * A broadcast is rejected on its first rows, which is correct only if the estimate never
   * decreases.
   */
  @Property(seed = "7", tries = 300)
  void estimatesAreMonotonicInRowCount(
      @ForAll BroadcastRelationSizeEstimator model,
      @ForAll @LongRange(max = 512_000_000) long rowCount,
      @ForAll @LongRange(max = 1_000_000) long additionalRowCount,
      @ForAll @LongRange(max = 100_000) long bytesPerRow) {
    assertThat(
            model.estimateBuildPeakBytes(
                rowCount + additionalRowCount, (rowCount + additionalRowCount) * bytesPerRow))
        .isGreaterThanOrEqualTo(model.estimateBuildPeakBytes(rowCount, rowCount * bytesPerRow))
        .isGreaterThanOrEqualTo(model.estimateFinalBytes(rowCount, rowCount * bytesPerRow))
        .isGreaterThanOrEqualTo(rowCount * bytesPerRow);
  }

  @Test
  void longMapPeakIncludesOldAndNewPage() {
    assertThat(
            BroadcastRelationSizeEstimator.LONG_MAP.estimateBuildPeakBytes(750_000, 750_000 * 152))
        .isEqualTo((16 + 128 + 64) * Bytes.MB);
  }
}
