package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Bytes;
import dev.stoker.core.CacheDirectory;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.LruCache;
import dev.stoker.spark.run.StokerRuntime;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Compiling a small query takes longer than running it. Spark caches 100 classes, and Spark 4
 * compiles each again for the executor and for every session. This caches the compiler's output by
 * a hash of its input, in memory and on disk.
 */
@EnabledBy(Setting.CODE_CACHE)
final class CompiledCodeCache {
  private static final String CODEGEN = "org.apache.spark.sql.catalyst.expressions.codegen.";
  private static final String SUFFIX = ".code";
  private static final int MAX_LOADED_ENTRIES = 500;
  private static final long MAX_DISK_BYTES = 128 * Bytes.MB;
  private static final int WRITES_PER_TRIM = 500;
  private static final String COMPILER = CodegenEnvironmentFingerprint.describe();

  /** The classes that the compiler has resolved on this thread, while it compiles. */
  private static final ThreadLocal<Set<Class<?>>> RESOLVED_CLASSES = new ThreadLocal<>();

  @MemoCache private static final Map<String, Object> LOADED = LruCache.create(MAX_LOADED_ENTRIES);
  private static final @Nullable Path DIRECTORY = createDirectory();

  private CompiledCodeCache() {}

  /** Spark 4.3 moved the compiler to a class of its own. */
  @Hook(
      type = CODEGEN + "CodeGenerator$",
      before = "doCompile",
      after = "doCompile",
      optional = true)
  static void cacheCompiledCodeBeforeSpark43(Call call)
      throws ReflectiveOperationException, NoSuchAlgorithmException {
    compile(call);
  }

  @Hook(
      type = CODEGEN + "JaninoCodeCompiler$",
      optional = true,
      before = "compile",
      after = "compile")
  static void compile(Call call) throws ReflectiveOperationException, NoSuchAlgorithmException {
    String source = call.<CodeAndComment>getArgument(0).body();
    String pendingKey = call.getState();
    if (pendingKey == null) {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(COMPILER.getBytes(StandardCharsets.UTF_8));
      byte[] hash = digest.digest(source.getBytes(StandardCharsets.UTF_8));
      String key = HexFormat.of().formatHex(hash);
      call.setState(key);
      Object cached = findInMemoryOrOnDisk(key);
      if (cached != null) {
        call.setResult(cached);
      } else {
        RESOLVED_CLASSES.set(new HashSet<>());
      }
      return;
    }
    Set<Class<?>> resolvedClasses = RESOLVED_CLASSES.get();
    RESOLVED_CLASSES.remove();
    if (resolvedClasses != null && call.result() instanceof Tuple2<?, ?> result) {
      CompiledCode code = CompiledCode.createIfCacheable(source, result, resolvedClasses);
      if (code != null) {
        // Loaded again, since Spark's copy references a session's class loader.
        Object loaded = code.load();
        LOADED.put(pendingKey, loaded);
        call.setResult(loaded);
        saveEntryToDisk(pendingKey, code);
      }
    }
  }

  /** The compiler inlines constants, so its output does not name every class that it read. */
  @Hook(type = "org.apache.spark.util.ParentClassLoader", after = "loadClass")
  static void recordClassResolvedByCompiler(Call call) {
    Set<Class<?>> resolvedClasses = RESOLVED_CLASSES.get();
    if (resolvedClasses != null && call.result() instanceof Class<?> type) {
      resolvedClasses.add(type);
    }
  }

  private static @Nullable Object findInMemoryOrOnDisk(String key)
      throws ReflectiveOperationException {
    Object cached = LOADED.get(key);
    Path file = DIRECTORY == null ? null : DIRECTORY.resolve(key + SUFFIX);
    if (cached == null
        && file != null
        && file.toFile().setLastModified(System.currentTimeMillis())) {
      try {
        CompiledCode code = CompiledCode.read(file.toFile());
        // This project may have its own version of a class that was Spark's in another.
        if (code.referencesOnlySparkOrJdkClasses()) {
          cached = code.load();
          LOADED.put(key, cached);
        }
      } catch (IOException corruptFile) {
        // Spark compiles the source, and the file is replaced.
      }
    }
    return cached;
  }

  private static void saveEntryToDisk(String key, CompiledCode code) {
    if (DIRECTORY == null) {
      return;
    }
    try {
      Path temporaryFile = Files.createTempFile(DIRECTORY, "draft", SUFFIX);
      code.write(temporaryFile.toFile());
      Files.move(temporaryFile, DIRECTORY.resolve(key + SUFFIX), StandardCopyOption.ATOMIC_MOVE);
      // Chosen by hash, so that runs which each write few entries also trim.
      if (key.hashCode() % WRITES_PER_TRIM == 0) {
        CacheDirectory.evictToLimit(DIRECTORY, SUFFIX, MAX_DISK_BYTES);
      }
    } catch (IOException writeFailure) {
      // The next run compiles it again.
    }
  }

  private static @Nullable Path createDirectory() {
    try {
      return CacheDirectory.createSubdirectory(StokerRuntime.getSettings(), "compiled-code");
    } catch (IOException | UnsupportedOperationException e) {
      StokerRuntime.logNote("Compiled query code is not kept for the next run: " + e);
      return null;
    }
  }
}
