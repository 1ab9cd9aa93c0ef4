package dev.stoker.core;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;

/** The JSON form of Stoker's records. */
public final class Json {
  private static final Gson COMPACT = new GsonBuilder().disableHtmlEscaping().create();

  private Json() {}

  public static String toCompactJson(Object value) {
    return COMPACT.toJson(value);
  }

  /** Indented, with absent values written as null so that readers find every key. */
  public static String toPrettyJson(Object value) {
    return COMPACT.newBuilder().setPrettyPrinting().serializeNulls().create().toJson(value);
  }

  /** Throws {@link IllegalArgumentException} unless the text is JSON of that shape. */
  public static <T> T read(String text, Class<T> type) {
    try {
      T value = COMPACT.fromJson(text, type);
      if (value == null) {
        throw new IllegalArgumentException("the JSON is empty");
      }
      return value;
    } catch (JsonParseException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
