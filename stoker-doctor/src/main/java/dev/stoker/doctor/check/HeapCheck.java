package dev.stoker.doctor.check;

import static dev.stoker.core.Bytes.formatSize;
import static dev.stoker.core.memory.HeapOverLimitDiagnosis.SPARK_MINIMUM;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.memory.HeapOverLimitDiagnosis;
import dev.stoker.core.memory.HeapSizeDecision;
import dev.stoker.core.memory.MemoryLimit;
import dev.stoker.doctor.model.HeapSetting;
import dev.stoker.doctor.model.JvmParallelism;
import dev.stoker.doctor.model.TestJvmConfig;
import dev.stoker.doctor.model.TextSpan;
import java.util.Optional;
import java.util.function.LongFunction;

/** Checks that a test JVM's heap size is set, meets Spark's minimum and fits the memory limit. */
public record HeapCheck(BuildTool tool, TestJvmConfig jvm, MemoryLimit limit) {
  public Optional<Finding> checkHeap() {
    if (jvm.heap().isEmpty()) {
      return Optional.of(buildUnsetHeapFinding());
    }
    HeapSetting heap = jvm.heap().get();
    if (heap.bytes().isEmpty()) {
      return Optional.empty();
    }
    long heapBytes = heap.bytes().getAsLong();
    if (heapBytes < SPARK_MINIMUM) {
      String message =
          "The test JVM's heap is %s, and Spark requires at least %s."
              .formatted(formatSize(heapBytes), formatSize(SPARK_MINIMUM));
      return Optional.of(
          buildFinding(
              KindIds.HEAP_TOO_SMALL,
              message,
              heap.definition(),
              computeRecommendedHeapBytes(),
              heap.resizeFix()));
    }
    return findMemoryLimitExcess(heapBytes)
        .map(
            excess ->
                buildFinding(
                    KindIds.HEAP_EXCEEDS_CONTAINER,
                    excess.message(),
                    heap.definition(),
                    heapBytes,
                    heap.resizeFix()));
  }

  /** Returns one line with the JVM count, heap size and memory limit that were checked. */
  public String formatSummary() {
    String heap =
        jvm.heap()
            .map(HeapCheck::describeHeap)
            .orElse("the default heap of " + formatSize(jvm.defaultHeapBytes()));
    int jvmCount = jvm.parallelism().jvmCount();
    String jvms =
        !jvm.forked() ? "its own JVM" : jvmCount == 1 ? "1 JVM" : jvmCount + " concurrent JVMs";
    return "%s runs the tests in %s with %s. Checked against the %s."
        .formatted(tool, jvms, heap, limit.description());
  }

  private static String describeHeap(HeapSetting heap) {
    String size =
        heap.bytes().isPresent()
            ? "a heap of " + formatSize(heap.bytes().getAsLong())
            : "a heap that the build computes, which was not checked";
    return size + " (" + heap.definition().formatLocation() + ")";
  }

  private Finding buildUnsetHeapFinding() {
    String message =
        "No heap size is set for the test JVM, so it defaults to "
            + formatSize(jvm.defaultHeapBytes())
            + (jvm.defaultHeapBytes() == limit.bytes() / 4
                ? ", a quarter of the memory limit."
                : ".")
            + jvm.ignoredHeap().map(this::explainIgnoredHeap).orElse("");
    TextSpan location = jvm.ignoredHeap().map(HeapSetting::definition).orElse(jvm.buildFile());
    long recommendedBytes = computeRecommendedHeapBytes();
    long targetBytes =
        jvm.ignoredHeap()
            .map(heap -> Math.max(heap.bytes().orElse(0), recommendedBytes))
            .orElse(recommendedBytes);
    Optional<HeapOverLimitDiagnosis> defaultExcess = findMemoryLimitExcess(jvm.defaultHeapBytes());
    return buildFinding(
        defaultExcess.isPresent() ? KindIds.HEAP_EXCEEDS_CONTAINER : KindIds.HEAP_UNSET,
        message + defaultExcess.map(excess -> " " + excess.message()).orElse(""),
        location,
        targetBytes,
        jvm.addHeapFix());
  }

  private String explainIgnoredHeap(HeapSetting ignoredHeap) {
    String reason =
        !jvm.forked()
            ? "it configures a forked JVM, and the tests run in " + tool + "'s own JVM"
            : switch (tool) {
              case MAVEN -> "forked JVMs receive only the effective value of argLine";
              case GRADLE ->
                  "it configures Gradle's own JVM, and Gradle passes a separate -Xmx to each test JVM";
              case SBT -> "it configures sbt's own JVM, and the tests run in a forked JVM";
              case PYTEST, UNKNOWN -> "PySpark starts the JVM with its own -Xmx";
            };
    return " The size in "
        + ignoredHeap.definition().formatLocation()
        + " does not apply: "
        + reason
        + ".";
  }

  private long computeRecommendedHeapBytes() {
    return HeapSizeDecision.choose(
            limit, jvm.parallelism().jvmCount(), HeapOverLimitDiagnosis.SMALLEST_HEAP, tool)
        .bytes();
  }

  private Optional<HeapOverLimitDiagnosis> findMemoryLimitExcess(long heapBytes) {
    return HeapOverLimitDiagnosis.check(limit, jvm.parallelism().jvmCount(), heapBytes, tool);
  }

  /** The fix sets {@code targetBytes}, or reduces the heap and JVM count to fit the limit. */
  private Finding buildFinding(
      String kind,
      String message,
      TextSpan location,
      long targetBytes,
      LongFunction<String> heapFix) {
    JvmParallelism parallelism = jvm.parallelism();
    Optional<HeapOverLimitDiagnosis> excess = findMemoryLimitExcess(targetBytes);
    long heapBytes = excess.map(HeapOverLimitDiagnosis::fittingHeap).orElse(targetBytes);
    int jvmCount =
        excess.map(HeapOverLimitDiagnosis::fittingWorkers).orElse(parallelism.jvmCount());
    boolean isHeapUnchanged =
        jvm.heap().filter(heap -> heap.bytes().orElse(0) == heapBytes).isPresent();
    String fix =
        jvmCount == 0
            ? excess.orElseThrow().fix()
            : (jvmCount < parallelism.jvmCount()
                    ? parallelism.reduceFix().apply(jvmCount) + "\n"
                    : "")
                + (isHeapUnchanged ? "" : heapFix.apply(heapBytes));
    return Finding.of(kind, message)
        .at(location.getLocation())
        .identity(tool.toString())
        .fix(fix.strip())
        .build();
  }
}
