package dev.stoker.core;

/** The IDs in {@code kinds.json} that code refers to. The others come only from log signatures. */
public final class KindIds {
  public static final String BROADCAST_DEMOTED = "broadcast-demoted";
  public static final String BUILD_FAILURE = "build-failure";
  public static final String CACHE_LEAK = "cache-leak";
  public static final String CACHE_UNUSED = "cache-unused";
  public static final String CHECKPOINT_DIR_UNSET = "checkpoint-dir-unset";
  public static final String CONTAINER_OOM_KILL = "container-oom-kill";
  public static final String DERBY_LOCK = "derby-lock";
  public static final String DRIVER_MEMORY_IGNORED = "driver-memory-ignored";
  public static final String HEAP_EXCEEDS_CONTAINER = "heap-exceeds-container";
  public static final String HEAP_SPACE = "heap-space";
  public static final String HEAP_TOO_SMALL = "heap-too-small";
  public static final String HEAP_UNSET = "heap-unset";
  public static final String JVM_DIED = "jvm-died";
  public static final String JVM_NATIVE_CRASH = "jvm-native-crash";
  public static final String LEFTOVER_STATE = "leftover-state";
  public static final String MISSING_ADD_OPENS = "missing-add-opens";
  public static final String NO_CLEANUP = "no-cleanup";
  public static final String PLAN_EXPLOSION = "plan-explosion";
  public static final String SLOW_PLANNING = "slow-planning";
  public static final String PYTHON_WORKER_SETUP = "python-worker-setup";
  public static final String RUN_CUT_SHORT = "run-cut-short";
  public static final String STACK_OVERFLOW = "stack-overflow";
  public static final String STOPPED_CONTEXT = "stopped-context";
  public static final String TEST_FAILURE = "test-failure";
  public static final String TEST_FORK_DIED = "test-fork-died";
  public static final String TEST_TIMEOUT = "test-timeout";
  public static final String TESTING_MEMORY = "testing-memory";
  public static final String TIME_ZONE_MISMATCH = "time-zone-mismatch";
  public static final String UNPERSIST_WRONG_FRAME = "unpersist-wrong-frame";
  public static final String VERSION_MISMATCH = "version-mismatch";

  private KindIds() {}
}
