package dev.stoker.core.memory;

import com.sun.management.OperatingSystemMXBean;
import dev.stoker.core.Bytes;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/** The memory limit that all processes of a run share. */
public record MemoryLimit(long bytes, Source source) {
  /** What imposes the limit. */
  public enum Source {
    CGROUP_V1("cgroup v1 limit"),
    CGROUP_V2("cgroup v2 limit"),
    MACHINE("of physical memory");

    private final String description;

    Source(String description) {
      this.description = description;
    }
  }

  /** The lowest limit of this process's cgroup and its parents, else the physical memory. */
  public static MemoryLimit ofThisMachine() {
    return readFromProcAndCgroupFiles(Path.of("/"));
  }

  static MemoryLimit readFromProcAndCgroupFiles(Path root) {
    long physicalKilobytes = KernelFileReader.readNumber(root.resolve("proc/meminfo"), "MemTotal:");
    MemoryLimit lowest =
        new MemoryLimit(
            physicalKilobytes == KernelFileReader.NO_LIMIT
                ? getPhysicalMemoryFromJvm()
                : physicalKilobytes * Bytes.KB,
            Source.MACHINE);
    for (MemoryLimit limit : CgroupLimitReader.readLimits(root)) {
      if (limit.bytes < lowest.bytes) {
        lowest = limit;
      }
    }
    return lowest;
  }

  /** For macOS. On Linux, a file is cheaper than loading the management classes. */
  private static long getPhysicalMemoryFromJvm() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getTotalMemorySize();
  }

  /** Such as {@code 8 GB cgroup v2 limit} or {@code 16 GB of physical memory}. */
  public String description() {
    return Bytes.formatSize(bytes) + " " + source.description;
  }
}
