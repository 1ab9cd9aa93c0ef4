package dev.stoker.compare.value;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Formats normalized values so that different values look different. Instants use {@code zone}. */
public record ValueFormatter(ZoneId zone) {
  public String formatValue(@Nullable Object value) {
    if (value instanceof CompositeValue composite) {
      return formatComposite(composite);
    } else if (value instanceof StringOrBinaryValue bytesValue) {
      return formatBytes(bytesValue);
    } else if (value instanceof TimeValue time) {
      return formatTime(time);
    } else if (value instanceof TextRepresentedValue atom) {
      return escapeInvisible(atom.text());
    } else if (value instanceof UserObjectValue opaque) {
      return escapeInvisible(opaque.object().toString());
    }
    return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
  }

  private String formatComposite(CompositeValue composite) {
    StringJoiner joined = new StringJoiner(", ");
    @Nullable Object[] items = composite.items();
    for (int i = 0; i < items.length; i++) {
      joined.add(
          switch (composite.type()) {
            case STRUCT ->
                formatColumnName(composite.fieldNames()[i]) + ": " + formatValue(items[i]);
            case MAP -> formatValue(items[i]) + ": " + formatValue(items[++i]);
            case LIST, MULTISET, KEY -> formatValue(items[i]);
          });
    }
    return switch (composite.type()) {
      case STRUCT, MAP -> "{" + joined + "}";
      case LIST, MULTISET -> "[" + joined + "]";
      case KEY -> joined.toString();
    };
  }

  private static String formatBytes(StringOrBinaryValue value) {
    if (!value.isString()) {
      return "0x" + HexFormat.of().formatHex(value.bytes());
    }
    try {
      return quoteString(
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(value.bytes())).toString());
    } catch (CharacterCodingException e) {
      return "malformed UTF-8 0x" + HexFormat.of().formatHex(value.bytes());
    }
  }

  private String formatTime(TimeValue time) {
    var utc = Instant.ofEpochSecond(time.seconds(), time.nanos()).atOffset(ZoneOffset.UTC);
    return switch (time.type()) {
      case INSTANT ->
          DateTimeFormatter.ISO_OFFSET_DATE_TIME
              .format(utc.atZoneSameInstant(zone))
              .replace('T', ' ');
      case DATE_TIME -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(utc).replace('T', ' ');
      case DATE -> DateTimeFormatter.ISO_LOCAL_DATE.format(utc);
      case TIME_OF_DAY -> DateTimeFormatter.ISO_LOCAL_TIME.format(utc);
      case DURATION -> Duration.ofSeconds(time.seconds(), time.nanos()).toString();
    };
  }

  public static String quoteString(String text) {
    return '"' + escapeInvisible(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** Encloses {@code name} in backticks if it is empty, or starts or ends with whitespace. */
  public static String formatColumnName(String name) {
    return escapeInvisible(name.isEmpty() || !name.equals(name.strip()) ? "`" + name + "`" : name);
  }

  /** Escapes control characters, zero-width characters and those that look like a space. */
  public static String escapeInvisible(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int codePoint : text.codePoints().toArray()) {
      int shortEscapeIndex = "\n\r\t".indexOf(codePoint);
      if (shortEscapeIndex >= 0) {
        escaped.append('\\').append("nrt".charAt(shortEscapeIndex));
      } else if (isInvisible(codePoint)) {
        for (char codeUnit : Character.toChars(codePoint)) {
          escaped.append(String.format("\\u%04x", (int) codeUnit));
        }
      } else {
        escaped.appendCodePoint(codePoint);
      }
    }
    return escaped.toString();
  }

  private static boolean isInvisible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE,
          Character.PRIVATE_USE ->
          true;
      case Character.SPACE_SEPARATOR -> codePoint != ' ';
      // The variation selectors, the Hangul filler and the blank Braille pattern.
      default ->
          (codePoint >= 0xFE00 && codePoint <= 0xFE0F)
              || codePoint == 0x3164
              || codePoint == 0x2800;
    };
  }

  public static String formatCount(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String formatRowCount(long rowCount) {
    return formatCount(rowCount) + (rowCount == 1 ? " row" : " rows");
  }
}
