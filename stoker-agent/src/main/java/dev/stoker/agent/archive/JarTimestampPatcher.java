package dev.stoker.agent.archive;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;

/**
 * The JVM rejects an archive if a jar's modification time differs from the one recorded in it, as
 * after a fresh install. The archive's key has compared the contents, so this updates the times.
 *
 * <p>The JVM records each jar's time in seconds and its size as two adjacent longs, in class path
 * order. A trailer of Stoker's, which the JVM ignores, repeats the times so that they can be found.
 */
final class JarTimestampPatcher {
  private final List<File> jars;

  JarTimestampPatcher(List<File> jars) {
    this.jars = jars;
  }

  /** For an archive that the JVM has just written. */
  void appendTrailer(File archive) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(archive, "rw")) {
      file.seek(file.length());
      file.write(encodeTrailer());
    }
  }

  boolean hasCurrentTimestamps(File archive) throws IOException {
    byte[] expected = encodeTrailer();
    byte[] actual = new byte[expected.length];
    try (RandomAccessFile file = new RandomAccessFile(archive, "r")) {
      file.seek(file.length() - actual.length);
      file.readFully(actual);
    }
    return Arrays.equals(expected, actual);
  }

  /** Changes {@code archive} in place. Returns false if it has no record of one of the jars. */
  boolean updateTimestamps(File archive) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(archive, "rw")) {
      MappedByteBuffer bytes =
          file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, file.length());
      int trailerOffset = bytes.limit() - jars.size() * Long.BYTES;
      LongBuffer trailer = bytes.slice(trailerOffset, jars.size() * Long.BYTES).asLongBuffer();
      LongBuffer words =
          bytes.slice(0, trailerOffset).order(ByteOrder.nativeOrder()).asLongBuffer();
      int index = 0;
      for (File jar : jars) {
        long recordedSeconds = trailer.get();
        long size = jar.length();
        while (index + 1 < words.limit()
            && (words.get(index) != recordedSeconds || words.get(index + 1) != size)) {
          index++;
        }
        if (index + 1 >= words.limit()) {
          return false;
        }
        words.put(index, getModifiedSeconds(jar));
        index += 2;
      }
      bytes.put(trailerOffset, encodeTrailer());
      return true;
    }
  }

  private byte[] encodeTrailer() {
    ByteBuffer trailer = ByteBuffer.allocate(jars.size() * Long.BYTES);
    for (File jar : jars) {
      trailer.putLong(getModifiedSeconds(jar));
    }
    return trailer.array();
  }

  private static long getModifiedSeconds(File jar) {
    return jar.lastModified() / 1000;
  }
}
