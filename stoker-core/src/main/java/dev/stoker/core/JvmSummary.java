package dev.stoker.core;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One JVM that ran Spark, as the report's header shows it.
 *
 * @param heapReason where the heap size came from, with the sum if Stoker chose it
 * @param changedSettings each Spark setting that Stoker changed
 * @param usedClassArchive null if no archive applies to this JVM
 */
public record JvmSummary(
    String id,
    BuildTool tool,
    String sparkVersion,
    String javaVersion,
    long heapLimit,
    String heapReason,
    Map<String, String> changedSettings,
    @Nullable Boolean usedClassArchive) {}
