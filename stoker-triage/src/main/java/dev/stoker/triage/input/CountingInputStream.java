package dev.stoker.triage.input;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Counts the bytes read, and passes the total to a limit check after each bulk read. */
public final class CountingInputStream extends FilterInputStream {
  private final LongConsumer limitCheck;
  private long byteCount;

  /**
   * @param limitCheck throws {@link InputRejectedException} to stop reading
   */
  public CountingInputStream(InputStream stream, LongConsumer limitCheck) {
    super(stream);
    this.limitCheck = limitCheck;
  }

  public long getByteCount() {
    return byteCount;
  }

  @Override
  public int read() throws IOException {
    int nextByte = in.read();
    byteCount += nextByte < 0 ? 0 : 1;
    return nextByte;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int readCount = in.read(bytes, offset, length);
    byteCount += Math.max(readCount, 0);
    limitCheck.accept(byteCount);
    return readCount;
  }
}
