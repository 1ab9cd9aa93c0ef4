package dev.stoker.spark.track;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Bytes;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpillBudgetTest {
  @Test
  void aSmallDiskTakesNoSpill() {
    assertThat(SpillBudget.getAvailableBytes(500 * Bytes.MB, 0)).isZero();
    assertThat(SpillBudget.getAvailableBytes(10 * Bytes.GB, 0)).isEqualTo(5 * Bytes.GB);
  }

  @Test
  void repeatedSpillsLeaveHalfOfTheDiskAndTheMinimumFree() {
    Random random = new Random(13);
    for (int trial = 0; trial < 1000; trial++) {
      long initialFreeBytes = random.nextLong(20 * Bytes.GB);
      long spilledBytes = 0;
      for (int spill = 0; spill < 20; spill++) {
        spilledBytes +=
            random.nextLong(
                1 + SpillBudget.getAvailableBytes(initialFreeBytes - spilledBytes, spilledBytes));
      }
      assertThat(spilledBytes).isLessThanOrEqualTo(initialFreeBytes / 2);
      assertThat(initialFreeBytes - spilledBytes)
          .isGreaterThanOrEqualTo(Math.min(initialFreeBytes, SpillBudget.MIN_FREE_BYTES));
    }
  }
}
