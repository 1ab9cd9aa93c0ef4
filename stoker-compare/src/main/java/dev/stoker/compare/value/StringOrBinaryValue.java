package dev.stoker.compare.value;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;

/**
 * A string or a binary value. Strings are not decoded, because two different malformed byte
 * sequences can decode to the same string.
 */
@SuppressWarnings("ArrayRecordComponent")
public record StringOrBinaryValue(byte[] bytes, boolean isString) implements Serializable {
  public static StringOrBinaryValue ofString(String string) {
    return new StringOrBinaryValue(string.getBytes(StandardCharsets.UTF_8), true);
  }

  public static StringOrBinaryValue ofBinary(byte[] bytes) {
    return new StringOrBinaryValue(bytes, false);
  }
}
