package dev.stoker.compare.codec;

import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.support.ScalaCollections;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.StringOrBinaryValue;
import dev.stoker.compare.value.TextRepresentedValue;
import dev.stoker.compare.value.TimeValue;
import dev.stoker.compare.value.TimeValue.TemporalType;
import dev.stoker.compare.value.UserObjectValue;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Product;
import scala.Tuple2;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * Normalizes the elements of a Java or Scala RDD. Rows, tuples, case classes, records and
 * collections are decomposed; any other object is compared with its {@code equals} method.
 */
public class JvmObjectCodec implements RecordCodec {
  private static final long serialVersionUID = 1;
  private static final String[] COLUMN_NAMES = {"value"};
  private static final ClassTag<Object> OBJECT_TAG = ClassTag$.MODULE$.AnyRef();

  final boolean checkArrayOrder;
  private transient @Nullable SerializerInstance serializer;

  public JvmObjectCodec(ColumnOptions options) {
    checkArrayOrder = options.checkArrayOrder();
  }

  @Override
  public CompositeValue normalizeRecord(@Nullable Object record) {
    return CompositeValue.ofStruct(COLUMN_NAMES, new Object[] {normalizeValue(record)});
  }

  @Override
  public byte[] serializeRecord(Object record) {
    return JavaUtils.bufferToArray(getSerializer().serialize(record, OBJECT_TAG));
  }

  @Override
  public CompositeValue deserializeRow(byte[] serialized) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return normalizeRecord(
        getSerializer().deserialize(ByteBuffer.wrap(serialized), loader, OBJECT_TAG));
  }

  /** An opaque object contributes only its 32-bit {@code hashCode}, which may collide. */
  @Override
  public boolean isHashReliable() {
    return false;
  }

  private SerializerInstance getSerializer() {
    if (serializer == null) {
      serializer = SparkEnv.get().serializer().newInstance();
    }
    return serializer;
  }

  @Nullable Object normalizeValue(@Nullable Object object) {
    if (object == null
        || object instanceof Boolean
        || object instanceof Double
        || object instanceof Float) {
      return object;
    } else if (object instanceof Long
        || object instanceof Integer
        || object instanceof Short
        || object instanceof Byte) {
      return ((Number) object).longValue();
    } else if (object instanceof BigInteger number) {
      return number.bitLength() < Long.SIZE
          ? number.longValue()
          : new TextRepresentedValue(number.toString());
    } else if (object instanceof BigDecimal number) {
      return number.stripTrailingZeros();
    } else if (object instanceof scala.math.BigDecimal number) {
      return normalizeValue(number.bigDecimal());
    } else if (object instanceof String string) {
      return StringOrBinaryValue.ofString(string);
    } else if (object instanceof byte[] bytes) {
      return StringOrBinaryValue.ofBinary(bytes);
    } else if (object instanceof Enum<?> constant) {
      return new TextRepresentedValue(
          constant.getDeclaringClass().getSimpleName() + "." + constant.name());
    }
    Object time = normalizeTime(object);
    return time != null ? time : normalizeComposite(object);
  }

  /** Returns null if {@code object} is not a date, a time or a duration. */
  private static @Nullable TimeValue normalizeTime(Object object) {
    if (object instanceof Instant instant) {
      return new TimeValue(TemporalType.INSTANT, instant.getEpochSecond(), instant.getNano());
    } else if (object instanceof Timestamp timestamp) {
      return normalizeTime(timestamp.toInstant());
    } else if (object instanceof ZonedDateTime dateTime) {
      return normalizeTime(dateTime.toInstant());
    } else if (object instanceof OffsetDateTime dateTime) {
      return normalizeTime(dateTime.toInstant());
    } else if (object instanceof LocalDateTime dateTime) {
      Instant utc = dateTime.toInstant(ZoneOffset.UTC);
      return new TimeValue(TemporalType.DATE_TIME, utc.getEpochSecond(), utc.getNano());
    } else if (object instanceof java.sql.Date date) {
      return normalizeTime(date.toLocalDate());
    } else if (object instanceof LocalDate date) {
      return TimeValue.ofEpochDay(date.toEpochDay());
    } else if (object instanceof LocalTime time) {
      return TimeValue.ofNanos(TemporalType.TIME_OF_DAY, time.toNanoOfDay());
    } else if (object instanceof Duration duration) {
      return new TimeValue(TemporalType.DURATION, duration.toSeconds(), duration.toNanosPart());
    }
    return null;
  }

  private Object normalizeComposite(Object object) {
    if (object instanceof Map<?, ?> map) {
      return CompositeValue.ofMap(normalizeItems(map.keySet()), normalizeItems(map.values()));
    } else if (object instanceof scala.collection.Map<?, ?>) {
      List<Tuple2<?, ?>> entries = ScalaCollections.toJavaList(object);
      return CompositeValue.ofMap(
          normalizeItems(entries.size(), i -> entries.get(i)._1()),
          normalizeItems(entries.size(), i -> entries.get(i)._2()));
    } else if (object instanceof Collection<?> items) {
      boolean ordered = checkArrayOrder && !(object instanceof Set);
      return CompositeValue.ofList(normalizeItems(items), ordered);
    } else if (object instanceof scala.collection.Iterable<?>) {
      boolean ordered = checkArrayOrder && !(object instanceof scala.collection.Set);
      return CompositeValue.ofList(normalizeItems(ScalaCollections.toJavaList(object)), ordered);
    } else if (object.getClass().isArray()) {
      return CompositeValue.ofList(
          normalizeItems(Array.getLength(object), i -> Array.get(object, i)), checkArrayOrder);
    } else if (object instanceof Row row) {
      return CompositeValue.ofStruct(
          createPositionalNames("", row.size()), normalizeItems(row.size(), row::get));
    } else if (object instanceof Product product && product.productArity() > 0) {
      // Field names include the class name, so that Left(1) differs from Right(1).
      String prefix = product.productPrefix().startsWith("Tuple") ? "" : product.productPrefix();
      int size = product.productArity();
      return CompositeValue.ofStruct(
          createPositionalNames(prefix, size), normalizeItems(size, product::productElement));
    } else if (object instanceof Record && object.getClass().getRecordComponents().length > 0) {
      return normalizeJavaRecord(object);
    }
    return new UserObjectValue(object);
  }

  private CompositeValue normalizeJavaRecord(Object record) {
    RecordComponent[] components = record.getClass().getRecordComponents();
    String[] names = new String[components.length];
    Arrays.setAll(names, i -> record.getClass().getSimpleName() + "." + components[i].getName());
    return CompositeValue.ofStruct(
        names, normalizeItems(names.length, i -> readComponent(record, components[i])));
  }

  private static Object readComponent(Object record, RecordComponent component) {
    try {
      return FieldUtils.readDeclaredField(record, component.getName(), true);
    } catch (IllegalAccessException e) {
      return ExceptionUtils.rethrow(e);
    }
  }

  private static String[] createPositionalNames(String prefix, int size) {
    String[] names = new String[size];
    Arrays.setAll(names, i -> prefix + "_" + (i + 1));
    return names;
  }

  @Nullable Object[] normalizeItems(Collection<?> items) {
    Object[] array = items.toArray();
    return normalizeItems(array.length, i -> array[i]);
  }

  private @Nullable Object[] normalizeItems(int size, IntFunction<?> itemAtIndex) {
    Object[] values = new Object[size];
    for (int i = 0; i < size; i++) {
      values[i] = normalizeValue(itemAtIndex.apply(i));
    }
    return values;
  }
}
