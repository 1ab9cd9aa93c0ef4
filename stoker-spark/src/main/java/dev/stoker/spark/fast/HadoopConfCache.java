package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.HadoopParserAccessor;
import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.run.EnabledBy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Hadoop parses its defaults for each new configuration, and gzips the source name of each entry
 * whenever it serializes one. This caches both, and the serialized bytes are unchanged.
 */
@EnabledBy(Setting.HADOOP_CONF)
final class HadoopConfCache {
  private record ParsedDefaults(Object deprecations, Object entries) {}

  private static final String WRITABLES = "org.apache.hadoop.io.WritableUtils";
  private static final int MAX_ENTRIES = 256;
  private static final int MAX_LENGTH = 512;
  @MemoCache private static final Map<String, byte[]> ZIPPED = new ConcurrentHashMap<>();
  @MemoCache private static final Map<String, String> UNZIPPED = new ConcurrentHashMap<>();
  @MemoCache private static final Map<String, ParsedDefaults> DEFAULTS = new ConcurrentHashMap<>();

  private HadoopConfCache() {}

  @Hook(type = WRITABLES, before = "writeCompressedString")
  static void writeCompressedString(Call call) {
    if (call.getNullableArgument(1) instanceof String text && text.length() <= MAX_LENGTH) {
      DataOutput out = call.getArgument(0);
      try {
        byte[] zipped = ZIPPED.get(text);
        if (zipped == null) {
          zipped = putWithSizeLimit(ZIPPED, text, zip(text));
        }
        out.writeInt(zipped.length);
        out.write(zipped);
        call.setResult(text.isEmpty() ? 0 : 100 * zipped.length / encodeUtf8(text).length);
      } catch (IOException | RuntimeException failure) {
        call.setError(failure);
      }
    }
  }

  @Hook(type = WRITABLES, before = "readCompressedString")
  static void readCompressedString(Call call) {
    DataInput in = call.getArgument(0);
    try {
      int length = in.readInt();
      if (length == -1) {
        call.setResult(null);
        return;
      }
      byte[] zipped = new byte[length];
      in.readFully(zipped);
      String key = new String(zipped, StandardCharsets.ISO_8859_1);
      String text = UNZIPPED.get(key);
      call.setResult(text != null ? text : putWithSizeLimit(UNZIPPED, key, unzip(zipped)));
    } catch (Throwable failure) {
      // Part of the input has been consumed, so Hadoop's method must not run.
      call.setError(failure);
    }
  }

  /** Only for the defaults in Hadoop's own jars, which include no file that could change. */
  @Hook(type = "org.apache.hadoop.conf.Configuration$Parser", before = "parse", after = "parse")
  static void reuseOrCacheParsedDefaults(Call call) {
    Object parser = call.getTarget();
    String url = HadoopParserAccessor.getResourceUrl(parser);
    if (url == null || !url.matches("jar:.*/hadoop-[^/]*\\.jar!/[^/]*-default\\.xml")) {
      return;
    }
    String key = HadoopParserAccessor.getResourceName(parser) + " " + url;
    Object deprecations = HadoopParserAccessor.getDeprecations(parser);
    if (!call.hasCompleted()) {
      ParsedDefaults cached = DEFAULTS.get(key);
      if (cached != null && cached.deprecations() == deprecations) {
        call.setResult(cached.entries());
      }
    } else if (call.result() instanceof List<?> entries
        && !HadoopParserAccessor.hasPropertyTags(parser)) {
      // The parser writes tags directly to the configuration, so its result would lack them.

      DEFAULTS.put(key, new ParsedDefaults(deprecations, List.copyOf(entries)));
    }
  }

  private static <V> V putWithSizeLimit(Map<String, V> cache, String key, V value) {
    if (cache.size() >= MAX_ENTRIES) {
      cache.clear();
    }
    if (key.length() <= MAX_LENGTH) {
      cache.put(key, value);
    }
    return value;
  }

  private static byte[] zip(String text) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(encodeUtf8(text));
    }
    return zipped.toByteArray();
  }

  private static String unzip(byte[] zipped) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(zipped))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static byte[] encodeUtf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
