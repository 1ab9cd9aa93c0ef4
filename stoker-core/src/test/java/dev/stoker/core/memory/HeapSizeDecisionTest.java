package dev.stoker.core.memory;

import static dev.stoker.core.Bytes.GB;
import static dev.stoker.core.Bytes.MB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.BuildTool;
import dev.stoker.core.memory.MemoryLimit.Source;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class HeapSizeDecisionTest {
  private static MemoryLimit cgroupLimit(long bytes) {
    return new MemoryLimit(bytes, Source.CGROUP_V2);
  }

  static void assertHeapWithinBounds(MemoryLimit limit, int workers, BuildTool tool) {
    long stock = HeapSizeDecision.getDefaultHeapBytes(limit, tool);
    long heap = HeapSizeDecision.choose(limit, workers, stock, tool).bytes();

    assertThat(heap).isBetween(stock, Math.max(stock, 4 * GB));
    assertThat(HeapSizeDecision.choose(limit, workers + 1, stock, tool).bytes())
        .isLessThanOrEqualTo(heap);
    if (heap > stock) {
      assertThat(workers * (heap + 512 * MB)).isLessThan(limit.bytes());
      assertThat(HeapOverLimitDiagnosis.check(limit, workers, heap, tool)).isEmpty();
    }
    if (limit.bytes() / workers >= 10 * GB) {
      assertThat(heap).isGreaterThanOrEqualTo(4 * GB);
    }
  }

  @Property(seed = "3", tries = 500)
  void heapIsAtLeastStockAndFitsLimit(
      @ForAll @LongRange(min = 512 * MB, max = 64 * GB) long bytes,
      @ForAll Source source,
      @ForAll @IntRange(min = 1, max = 16) int workers,
      @ForAll BuildTool tool) {
    assertHeapWithinBounds(new MemoryLimit(bytes, source), workers, tool);
  }

  @Property(seed = "3", tries = 500)
  void suggestedFixFitsLimit(
      @ForAll @LongRange(min = 512, max = 65536) long limitMb,
      @ForAll @LongRange(min = 256, max = 32768) long heapMb,
      @ForAll @IntRange(min = 1, max = 16) int workers,
      @ForAll BuildTool tool) {
    MemoryLimit limit = cgroupLimit(limitMb * MB);
    HeapOverLimitDiagnosis excess =
        HeapOverLimitDiagnosis.check(limit, workers, heapMb * MB, tool).orElse(null);

    assertThat(excess != null || workers * heapMb < limitMb).isTrue();
    if (excess != null && excess.fittingWorkers() > 0) {
      assertThat(
              HeapOverLimitDiagnosis.check(
                  limit, excess.fittingWorkers(), excess.fittingHeap(), tool))
          .isEmpty();
      assertThat(excess.fix()).isNotEqualTo("Use .");
    }
  }

  @Test
  void reasonNamesSettingLimitAndReservations() {
    assertThat(HeapSizeDecision.choose(cgroupLimit(8 * GB), 2, GB, BuildTool.PYTEST))
        .isEqualTo(
            new HeapSizeDecision(
                2816 * MB,
                "chosen by spark.stoker.sizeHeap; the 8 GB cgroup v2 limit allows a heap of 2.8 GB"
                    + " for each of 2 test JVMs after reserving 128 MB for pytest, 384 MB per JVM"
                    + " for Python and 794 MB per JVM for native memory"));
    assertThat(HeapSizeDecision.choose(cgroupLimit(GB), 4, GB, BuildTool.PYTEST).reason())
        .startsWith("the default, which spark.stoker.sizeHeap does not raise; the 1 GB cgroup")
        .contains("allows no heap for each of 4 test JVMs");
    assertThat(
            HeapSizeDecision.choose(
                    new MemoryLimit(64 * GB, Source.MACHINE), 1, GB, BuildTool.GRADLE)
                .reason())
        .startsWith("the maximum of spark.stoker.sizeHeap; the 64 GB of physical memory allows")
        .contains("16 GB for other processes, 768 MB for gradle and");
  }

  @Test
  void excessNamesSettingToChange() {
    HeapOverLimitDiagnosis heaps =
        HeapOverLimitDiagnosis.check(cgroupLimit(8 * GB), 4, 4 * GB, BuildTool.MAVEN).orElseThrow();
    HeapOverLimitDiagnosis workers =
        HeapOverLimitDiagnosis.check(cgroupLimit(2 * GB), 8, GB, BuildTool.PYTEST).orElseThrow();
    HeapOverLimitDiagnosis limit =
        HeapOverLimitDiagnosis.check(cgroupLimit(512 * MB), 1, GB, BuildTool.MAVEN).orElseThrow();

    assertThat(heaps.message()).contains("4 heaps of 4 GB", "18 GB", "8 GB cgroup v2 limit");
    assertThat(heaps.fix()).contains("-Xmx1216m").doesNotContain("forkCount");
    assertThat(workers.fix()).contains("512m", "-n 2");
    assertThat(limit.fix()).startsWith("Give the run at least 1 GB");
    assertThat(HeapOverLimitDiagnosis.check(cgroupLimit(GB), 16, Long.MAX_VALUE / 2, BuildTool.SBT))
        .isPresent();
  }
}
