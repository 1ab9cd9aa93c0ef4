package dev.stoker.compare.testdata;

import dev.stoker.compare.support.InputValidationException;
import dev.stoker.compare.support.JacksonJson;
import dev.stoker.compare.support.SparkReflection;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Converts a scalar, or its text, to the Java class that Spark expects for a data type. It does not
 * use Spark's casts, which round, truncate and ignore any text after a date.
 *
 * <p>{@link LiteralRowConverter} completes the errors: it prefixes the location and the value to
 * the message of an {@link InputValidationException}, and reports other exceptions as a value of
 * the wrong type.
 */
final class ScalarConverter {
  private static final Pattern NUMBER_PATTERN =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  /** The resolution of a day-time interval type, indexed by its end field. */
  private static final List<Duration> INTERVAL_RESOLUTIONS =
      List.of(
          Duration.ofDays(1), Duration.ofHours(1), Duration.ofMinutes(1), Duration.ofNanos(1000));

  private ScalarConverter() {}

  static Object convertScalar(Object value, DataType type, ZoneId zone) {
    String text = value.toString();
    if (type instanceof StringType) {
      checkArgument(
          value instanceof CharSequence || value instanceof Character || value instanceof Enum);
      return text;
    } else if (type instanceof DecimalType decimalType) {
      return parseDecimal(text, decimalType);
    } else if (type instanceof DayTimeIntervalType interval) {
      Duration duration = Duration.parse(text);
      Duration resolution = INTERVAL_RESOLUTIONS.get(interval.endField());
      checkArgument(resolution.multipliedBy(duration.dividedBy(resolution)).equals(duration));
      return duration;
    } else if (type instanceof YearMonthIntervalType interval) {
      Period period = Period.parse(text);
      checkArgument(
          period.getDays() == 0 && (interval.endField() > 0 || period.getMonths() % 12 == 0));
      return period;
    }
    return switch (type.typeName().replaceAll("\\(.*", "")) {
      case "boolean" -> parseBoolean(text);
      case "byte" -> new BigDecimal(text).byteValueExact();
      case "short" -> new BigDecimal(text).shortValueExact();
      case "integer" -> new BigDecimal(text).intValueExact();
      case "long" -> new BigDecimal(text).longValueExact();
      case "float" -> rejectOverflow(Float.valueOf(normalizeFloatText(text)), text);
      case "double" -> rejectOverflow(Double.valueOf(normalizeFloatText(text)), text);
      case "binary" -> value instanceof byte[] ? value : parseBinary(text);
      case "date" -> LocalDate.parse(text);
      case "time" -> LocalTime.parse(text);
      case "timestamp", "timestamp_ltz" -> convertToInstant(value, type, zone);
      case "timestamp_ntz" -> parseLocalDateTime(text, type);
      case "variant" -> convertToVariantVal(value);
      default -> {
        if (value instanceof String || value instanceof JacksonJson.NumberLiteral) {
          throw new InputValidationException(
              "cannot be parsed as " + type.catalogString() + "; create this column with SQL.");
        }
        yield value;
      }
    };
  }

  private static BigDecimal parseDecimal(String text, DecimalType type) {
    BigDecimal number = new BigDecimal(text).stripTrailingZeros();
    long integerDigits = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
    checkArgument(
        number.scale() <= type.scale() && integerDigits <= type.precision() - type.scale());
    return number.setScale(type.scale());
  }

  private static boolean parseBoolean(String text) {
    checkArgument(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    return text.equalsIgnoreCase("true");
  }

  /** Returns Java's spelling of NaN and the infinities, and rejects suffixes such as {@code 1d}. */
  private static String normalizeFloatText(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> "NaN";
      case "inf", "infinity" -> "Infinity";
      case "-inf", "-infinity" -> "-Infinity";
      default -> {
        checkArgument(NUMBER_PATTERN.matcher(text).matches());
        yield text;
      }
    };
  }

  private static Number rejectOverflow(Number parsed, String text) {
    checkArgument(Double.isFinite(parsed.doubleValue()) || !NUMBER_PATTERN.matcher(text).matches());
    return parsed;
  }

  /** Accepts {@code 0xCAFE}, and {@code [CA FE]} as {@code show()} prints it. */
  private static byte[] parseBinary(String text) {
    if (text.startsWith("[") && text.endsWith("]")) {
      return HexFormat.ofDelimiter(" ").parseHex(text, 1, text.length() - 1);
    }
    checkArgument(text.startsWith("0x"));
    return HexFormat.of().parseHex(text, 2, text.length());
  }

  private static Instant convertToInstant(Object value, DataType type, ZoneId zone) {
    Object input = value instanceof Timestamp timestamp ? timestamp.toInstant() : value;
    TemporalAccessor parsed = parseDateTime(input.toString(), type);
    if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
      return ZonedDateTime.from(parsed).toInstant();
    }
    LocalDateTime localDateTime = LocalDateTime.from(parsed);
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(localDateTime);
    if (offsets.size() != 1) {
      throw new InputValidationException(
          "%s in time zone %s; add an offset, such as %s."
              .formatted(
                  offsets.isEmpty() ? "does not occur" : "occurs twice",
                  zone,
                  zone.getRules().getOffset(localDateTime)));
    }
    return localDateTime.toInstant(offsets.get(0));
  }

  private static LocalDateTime parseLocalDateTime(String text, DataType type) {
    TemporalAccessor parsed = parseDateTime(text, type);
    checkArgument(!parsed.isSupported(ChronoField.INSTANT_SECONDS));
    return LocalDateTime.from(parsed);
  }

  private static TemporalAccessor parseDateTime(String text, DataType type) {
    String isoText = text.contains(":") ? text.replaceFirst(" ", "T") : text + "T00:00";
    TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(isoText);
    // Only a type with an explicit precision, such as timestamp_ntz(9), stores nanoseconds.
    checkArgument(
        type.typeName().contains("(") || parsed.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
    return parsed;
  }

  private static Object convertToVariantVal(Object value) {
    if (SparkReflection.isVariantVal(value)) {
      return value;
    }
    String json = value instanceof String text ? text : JacksonJson.toJson(value);
    try {
      return SparkReflection.parseJsonToVariantVal(json);
    } catch (Exception e) {
      throw new InputValidationException("is not valid JSON.");
    }
  }

  private static void checkArgument(boolean isValid) {
    if (!isValid) {
      throw new IllegalArgumentException();
    }
  }
}
