"""A JVM that only collects garbage is replaced. One that is merely paused is not."""

import os
import signal
import time


def test_paused_as_in_a_debugger(spark):
    pid = spark._jvm.ProcessHandle.current().pid()
    os.kill(pid, signal.SIGSTOP)
    time.sleep(5)
    os.kill(pid, signal.SIGCONT)
    assert spark.range(3).count() == 3
    assert spark._jvm.ProcessHandle.current().pid() == pid


def test_gc_thrashing(spark):
    java = spark._jvm.java
    runtime = java.lang.Runtime.getRuntime()
    buffers = java.util.ArrayList()
    runtime.gc()
    while runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() * 0.93:
        for _ in range(100):
            buffers.add(java.nio.ByteBuffer.allocate(100_000))
        runtime.gc()
    for _ in range(5000):
        runtime.gc()


def test_after_gc_thrashing(spark):
    assert spark.range(3).count() == 3
