package dev.stoker.agent.archive;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Identifies a jar's content by its central directory, which holds each entry's name and CRC. */
final class JarChecksum {
  private static final int END_RECORD_SIGNATURE = 0x06054b50;
  private static final int END_RECORD_BYTES = 22;
  private static final int DIRECTORY_SIZE_OFFSET = 12;

  /** The ZIP64 end record and its locator, which precede the end record if present. */
  private static final int ZIP64_RECORD_BYTES = 76;

  private static final int BUFFER_BYTES = 1 << 13;

  private JarChecksum() {}

  /** Reads the whole file if it does not end with an end record, as when it has a comment. */
  static long compute(File jar) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(jar, "r")) {
      file.seek(findCentralDirectoryOffset(file));
      Checksum checksum = new CRC32C();
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int length; (length = file.read(buffer)) > 0; ) {
        checksum.update(buffer, 0, length);
      }
      return checksum.getValue();
    }
  }

  /** An offset at or before the start of the central directory. */
  private static long findCentralDirectoryOffset(RandomAccessFile file) throws IOException {
    long endRecordOffset = file.length() - END_RECORD_BYTES;
    if (endRecordOffset < 0) {
      return 0;
    }
    byte[] bytes = new byte[END_RECORD_BYTES];
    file.seek(endRecordOffset);
    file.readFully(bytes);
    ByteBuffer endRecord = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (endRecord.getInt(0) != END_RECORD_SIGNATURE) {
      return 0;
    }
    long directoryBytes = Integer.toUnsignedLong(endRecord.getInt(DIRECTORY_SIZE_OFFSET));
    return Math.max(0, endRecordOffset - ZIP64_RECORD_BYTES - directoryBytes);
  }
}
