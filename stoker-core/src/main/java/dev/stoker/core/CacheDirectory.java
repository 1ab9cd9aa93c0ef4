package dev.stoker.core;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The directory of Stoker's caches between runs. Any file in it can be deleted at any time. */
public final class CacheDirectory {
  private record CacheFile(File file, long lastUsedMillis, long bytes) {}

  public static final String CLASS_ARCHIVES = "class-archives";

  private static final long DISK_BLOCK = 4096;

  private CacheDirectory() {}

  /** Creates a subdirectory of the cache. It holds code, so only its owner has access. */
  public static Path createSubdirectory(Settings settings, String name) throws IOException {
    String configuredPath = settings.getString(Setting.CACHE_DIR);
    String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path defaultParent =
        caches.isEmpty()
            ? Path.of(
                System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".cache")
            : Path.of(caches);
    Path home =
        configuredPath.isEmpty()
            ? defaultParent.resolve("stoker")
            : Path.of(configuredPath).toAbsolutePath();
    var ownerOnly = PosixFilePermissions.fromString("rwx------");
    Path subdirectory = Files.createDirectories(home).resolve(name);
    return Files.createDirectories(subdirectory, PosixFilePermissions.asFileAttribute(ownerOnly));
  }

  /** Deletes the least recently touched files with this suffix until the rest fit the limit. */
  public static void evictToLimit(Path subdirectory, String suffix, long limit) {
    File[] files = subdirectory.toFile().listFiles((directory, name) -> name.endsWith(suffix));
    List<CacheFile> cacheFiles = new ArrayList<>();
    for (File file : files == null ? new File[0] : files) {
      cacheFiles.add(new CacheFile(file, file.lastModified(), Math.max(file.length(), DISK_BLOCK)));
    }
    cacheFiles.sort(Comparator.comparingLong(CacheFile::lastUsedMillis).reversed());
    long total = 0;
    for (CacheFile entry : cacheFiles) {
      total += entry.bytes();
      if (total > limit) {
        entry.file().delete();
      }
    }
  }
}
