package dev.stoker.core.memory;

import dev.stoker.core.memory.MemoryLimit.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the memory limits of this process's control groups. */
final class CgroupLimitReader {
  private CgroupLimitReader() {}

  /** One limit for each mounted hierarchy that can hold one. A hybrid system has two. */
  static List<MemoryLimit> readLimits(Path root) {
    List<MemoryLimit> limits = new ArrayList<>();
    String[] memberships = KernelFileReader.readLines(root.resolve("proc/self/cgroup"));
    for (String mount : KernelFileReader.readLines(root.resolve("proc/self/mountinfo"))) {
      // id parent device root mount-point options [tags] - type source super-options
      String[] fields = mount.split(" ");
      int lastIndex = fields.length - 1;
      boolean v2 = mount.contains(" - cgroup2 ");
      if (lastIndex < 8
          || !(v2 || (mount.contains(" - cgroup ") && hasMemoryController(fields[lastIndex])))) {
        continue;
      }
      Path mountPoint = root.resolve(unescape(fields[4]).substring(1));
      for (String membership : memberships) {
        String[] parts = membership.split(":", 3);
        if (parts.length == 3 && (v2 ? parts[1].isEmpty() : hasMemoryController(parts[1]))) {
          Path group = resolveGroupDirectory(parts[2], unescape(fields[3]), mountPoint);
          limits.add(
              new MemoryLimit(
                  readLowestLimit(group, mountPoint, v2),
                  v2 ? Source.CGROUP_V2 : Source.CGROUP_V1));
        }
      }
    }
    return limits;
  }

  private static boolean hasMemoryController(String controllers) {
    return ("," + controllers + ",").contains(",memory,");
  }

  /** The kernel writes these two in octal; systemd's group names hold backslashes. */
  private static String unescape(String path) {
    return path.replace("\\040", " ").replace("\\134", "\\");
  }

  /** A container mounts only its own part of the hierarchy, and may name a group outside it. */
  private static Path resolveGroupDirectory(String group, String mountedGroup, Path mountPoint) {
    String prefix = mountedGroup.endsWith("/") ? mountedGroup : mountedGroup + "/";
    if (!group.startsWith(prefix)) {
      return mountPoint;
    }
    Path directory = mountPoint.resolve(group.substring(prefix.length())).normalize();
    return directory.startsWith(mountPoint) ? directory : mountPoint;
  }

  private static long readLowestLimit(Path group, Path mountPoint, boolean v2) {
    String file = v2 ? "memory.max" : "memory.limit_in_bytes";
    long bytes = KernelFileReader.NO_LIMIT;
    for (Path level = group;
        level != null && level.startsWith(mountPoint);
        level = level.getParent()) {
      bytes = Math.min(bytes, KernelFileReader.readNumber(level.resolve(file), ""));
      if (!v2) {
        // Version 1 also reports the limit of parents that are not mounted.
        Path stat = level.resolve("memory.stat");
        bytes = Math.min(bytes, KernelFileReader.readNumber(stat, "hierarchical_memory_limit "));
      }
    }
    return bytes;
  }
}
