package dev.stoker.cli;

import dev.stoker.core.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Samples the resident memory of a process and its descendants until it ends. Linux only. */
final class ProcessTreeMemorySampler {
  private static final long SAMPLE_INTERVAL_NANOS = 250_000_000;
  private static final Pattern RESIDENT_SIZE = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  private volatile long peakBytes;
  private volatile List<ProcessHandle> lastProcesses = List.of();

  ProcessTreeMemorySampler(ProcessHandle root) {
    Thread sampler = new Thread(() -> sampleUntilExit(root));
    sampler.setDaemon(true);
    sampler.start();
  }

  long getPeakBytes() {
    return peakBytes;
  }

  /** The processes of the last sample. */
  List<ProcessHandle> getLastProcesses() {
    return lastProcesses;
  }

  private void sampleUntilExit(ProcessHandle root) {
    long maxBytes = 0;
    while (root.isAlive()) {
      lastProcesses = Stream.concat(Stream.of(root), root.descendants()).toList();
      maxBytes =
          Math.max(
              maxBytes,
              lastProcesses.stream().mapToLong(ProcessTreeMemorySampler::readResidentBytes).sum());
      peakBytes = maxBytes;
      LockSupport.parkNanos(SAMPLE_INTERVAL_NANOS);
    }
  }

  private static long readResidentBytes(ProcessHandle process) {
    try {
      Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
      Matcher line = RESIDENT_SIZE.matcher(Files.readString(status, StandardCharsets.ISO_8859_1));
      return line.find() ? Long.parseLong(line.group(1)) * Bytes.KB : 0;
    } catch (IOException processExited) {
      return 0;
    }
  }
}
