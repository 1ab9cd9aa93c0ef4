package dev.stoker.core.memory;

import static dev.stoker.core.Bytes.GB;
import static dev.stoker.core.Bytes.MB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.BuildTool;
import dev.stoker.core.memory.MemoryLimit.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryLimitTest {
  private static final String V1_UNLIMITED = "9223372036854771712";
  private static final String V2_MOUNT =
      "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate";
  private static final MemoryLimit MACHINE = new MemoryLimit(128 * GB, Source.MACHINE);

  @TempDir Path root;

  private void writeFile(String file, Object content) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), content + "\n");
  }

  private void writeCgroupMembership(String groups, String mounts) throws IOException {
    writeFile("proc/self/cgroup", groups);
    writeFile("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
  }

  private static String formatV1Mounts(String mountedGroup) {
    return """
    37 36 0:33 %1$s /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu
    40 36 0:36 %1$s /sys/fs/cgroup/memory rw master:9 - cgroup cgroup rw,memory
    46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw"""
        .formatted(mountedGroup);
  }

  @BeforeEach
  void writeMeminfo() throws IOException {
    writeFile("proc/meminfo", "MemTotal:       134217728 kB\nMemFree:  1024 kB");
  }

  @ParameterizedTest
  @ValueSource(longs = {512, 1024, 2048, 3000, 4096, 8192, 16384, 32768, 65536})
  void readsLimitOfCgroupV1AndV2(long megabytes) throws IOException {
    writeCgroupMembership("0::/", V2_MOUNT);
    writeFile("sys/fs/cgroup/memory.max", megabytes * MB);
    MemoryLimit v2 = MemoryLimit.readFromProcAndCgroupFiles(root);
    writeCgroupMembership("4:memory:/docker/ab\n1:cpu:/\n0::/", formatV1Mounts("/docker/ab"));
    writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", megabytes * MB);
    MemoryLimit v1 = MemoryLimit.readFromProcAndCgroupFiles(root);

    assertThat(v2).isEqualTo(new MemoryLimit(megabytes * MB, Source.CGROUP_V2));
    assertThat(v1).isEqualTo(new MemoryLimit(megabytes * MB, Source.CGROUP_V1));
    for (BuildTool tool : BuildTool.values()) {
      for (int workers = 1; workers <= 16; workers++) {
        HeapSizeDecisionTest.assertHeapWithinBounds(v1, workers, tool);
        HeapSizeDecisionTest.assertHeapWithinBounds(v2, workers, tool);
      }
    }
  }

  @Test
  void parentLimitAppliesToNestedCgroup() throws IOException {
    writeCgroupMembership("0::/ci.slice/job:7/step", V2_MOUNT);
    writeFile("sys/fs/cgroup/ci.slice/memory.max", 3 * GB);
    writeFile("sys/fs/cgroup/ci.slice/job:7/memory.max", 8 * GB);
    writeFile("sys/fs/cgroup/ci.slice/job:7/step/memory.max", "max");
    writeFile("sys/fs/cgroup/other.slice/memory.max", GB);

    assertThat(MemoryLimit.readFromProcAndCgroupFiles(root).description())
        .isEqualTo("3 GB cgroup v2 limit");
  }

  @Test
  void findsCgroupNestedInContainerMount() throws IOException {
    writeCgroupMembership("4:memory:/pods/a\\x2db/step", formatV1Mounts("/pods/a\\134x2db"));
    writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", 4 * GB);
    writeFile("sys/fs/cgroup/memory/step/memory.limit_in_bytes", GB);

    assertThat(MemoryLimit.readFromProcAndCgroupFiles(root).bytes()).isEqualTo(GB);
  }

  @Test
  void readsLimitOfUnmountedV1Parent() throws IOException {
    writeCgroupMembership("4:memory:/ecs/task/ab", formatV1Mounts("/ecs/task/ab"));
    writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", V1_UNLIMITED);
    writeFile("sys/fs/cgroup/memory/memory.stat", "rss 1\nhierarchical_memory_limit " + 2 * GB);

    assertThat(MemoryLimit.readFromProcAndCgroupFiles(root).bytes()).isEqualTo(2 * GB);
  }

  @Test
  void cgroupOutsideMountUsesMountLimit() throws IOException {
    writeCgroupMembership("0::/../../init.scope", V2_MOUNT);
    writeFile("sys/fs/cgroup/memory.max", 2 * GB);

    assertThat(MemoryLimit.readFromProcAndCgroupFiles(root).bytes()).isEqualTo(2 * GB);
  }

  @ParameterizedTest
  @ValueSource(strings = {V1_UNLIMITED, "18446744073709551615", "274877906944", "-1", ""})
  void physicalMemoryAppliesWithoutLowerCgroupLimit(String limit) throws IOException {
    writeCgroupMembership("4:memory:/", formatV1Mounts("/"));
    writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", limit);

    assertThat(MemoryLimit.readFromProcAndCgroupFiles(root)).isEqualTo(MACHINE);
  }

  @Test
  void usesJvmPhysicalMemoryWithoutProc() {
    MemoryLimit limit = MemoryLimit.readFromProcAndCgroupFiles(root.resolve("macos"));

    assertThat(limit.source()).isEqualTo(Source.MACHINE);
    assertThat(limit.bytes()).isGreaterThanOrEqualTo(MemoryLimit.ofThisMachine().bytes() / 2);
  }
}
