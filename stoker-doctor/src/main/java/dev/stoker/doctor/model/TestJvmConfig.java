package dev.stoker.doctor.model;

import java.util.Optional;
import java.util.function.LongFunction;

/**
 * How a build, or one of its modules, starts the JVMs that run its tests.
 *
 * @param buildFile the location to report if no heap size is set
 * @param forked false if the tests run in the build tool's JVM
 * @param ignoredHeap a heap size that the user set, but that does not apply to the test JVM
 * @param addHeapFix maps a size in bytes to the fix that adds a heap setting
 */
public record TestJvmConfig(
    TextSpan buildFile,
    boolean forked,
    JvmParallelism parallelism,
    Optional<HeapSetting> heap,
    long defaultHeapBytes,
    Optional<HeapSetting> ignoredHeap,
    LongFunction<String> addHeapFix) {}
