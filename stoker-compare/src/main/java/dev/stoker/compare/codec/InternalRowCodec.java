package dev.stoker.compare.codec;

import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.options.ColumnPath;
import dev.stoker.compare.support.InputValidationException;
import dev.stoker.compare.support.SparkReflection;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.StringOrBinaryValue;
import dev.stoker.compare.value.TextRepresentedValue;
import dev.stoker.compare.value.TimeValue;
import dev.stoker.compare.value.TimeValue.TemporalType;
import java.io.Serializable;
import java.time.Period;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/**
 * Normalizes Spark's internal rows, in which no time zone or calendar conversion has been applied
 * to timestamps yet. It drops ignored columns and puts fields in the order of the expected schema.
 */
public final class InternalRowCodec implements RecordCodec {
  private static final long serialVersionUID = 1;

  private interface FieldReader extends Serializable {
    /** Reads and normalizes the value at {@code ordinal}, which must not be null. */
    Object readValue(SpecializedGetters row, int ordinal);
  }

  private final int sourceFieldCount;
  private final String[] fieldNames;
  private final int[] sourceOrdinals;
  private final FieldReader[] readers;
  private final boolean[] isKeyField;

  /** Reads rows of {@code sourceType} into the compared fields of {@code targetType}, by name. */
  public InternalRowCodec(StructType sourceType, StructType targetType, ColumnOptions options) {
    this(sourceType, targetType, ColumnPath.ROOT, options);
  }

  private InternalRowCodec(
      StructType sourceType, StructType targetType, ColumnPath path, ColumnOptions options) {
    List<Integer> targetOrdinals = options.getNonIgnoredFieldOrdinals(targetType, path);
    List<Integer> unusedOrdinals = options.getNonIgnoredFieldOrdinals(sourceType, path);
    sourceFieldCount = sourceType.fields().length;
    fieldNames = new String[targetOrdinals.size()];
    sourceOrdinals = new int[fieldNames.length];
    readers = new FieldReader[fieldNames.length];
    isKeyField = new boolean[fieldNames.length];
    for (int i = 0; i < fieldNames.length; i++) {
      StructField target = targetType.fields()[targetOrdinals.get(i)];
      ColumnPath fieldPath = path.appendField(target.name());
      fieldNames[i] = target.name();
      sourceOrdinals[i] =
          ColumnPath.popFirstOrdinalWithFieldName(unusedOrdinals, sourceType, target.name());
      StructField source = sourceType.fields()[sourceOrdinals[i]];
      readers[i] = createReader(source.dataType(), target.dataType(), fieldPath, options);
      isKeyField[i] = options.isKey(fieldPath);
    }
  }

  @Override
  public CompositeValue normalizeRecord(Object record) {
    InternalRow row = (InternalRow) record;
    Object[] items = new Object[fieldNames.length];
    for (int i = 0; i < items.length; i++) {
      int ordinal = sourceOrdinals[i];
      Object value = row.isNullAt(ordinal) ? null : readers[i].readValue(row, ordinal);
      items[i] = isKeyField[i] ? CompositeValue.ofKey(value) : value;
    }
    return CompositeValue.ofStruct(fieldNames, items);
  }

  @Override
  public byte[] serializeRecord(Object record) {
    return ((UnsafeRow) record).copy().getBytes();
  }

  @Override
  public CompositeValue deserializeRow(byte[] serialized) {
    UnsafeRow row = new UnsafeRow(sourceFieldCount);
    row.pointTo(serialized, serialized.length);
    return normalizeRecord(row);
  }

  @Override
  public boolean isHashReliable() {
    return true;
  }

  private static FieldReader createReader(
      DataType sourceType, DataType targetType, ColumnPath path, ColumnOptions options) {
    boolean checkArrayOrder = options.checkArrayOrder();
    if (sourceType instanceof StructType struct) {
      InternalRowCodec codec = new InternalRowCodec(struct, (StructType) targetType, path, options);
      return (row, i) -> codec.normalizeRecord(row.getStruct(i, codec.sourceFieldCount));
    } else if (sourceType instanceof ArrayType array) {
      DataType targetElementType = ((ArrayType) targetType).elementType();
      FieldReader elementReader =
          createReader(array.elementType(), targetElementType, path.toElementPath(), options);
      return (row, i) ->
          CompositeValue.ofList(readElements(row.getArray(i), elementReader), checkArrayOrder);
    } else if (sourceType instanceof MapType map) {
      MapType targetMap = (MapType) targetType;
      ColumnPath entryPath = path.toElementPath();
      FieldReader keyReader = createReader(map.keyType(), targetMap.keyType(), entryPath, options);
      FieldReader valueReader =
          createReader(map.valueType(), targetMap.valueType(), entryPath, options);
      return (row, i) -> {
        MapData data = row.getMap(i);
        return CompositeValue.ofMap(
            readElements(data.keyArray(), keyReader), readElements(data.valueArray(), valueReader));
      };
    } else if (sourceType instanceof UserDefinedType<?> userType) {
      // Options do not apply inside a user-defined type: the order of a vector always matters.
      return createReader(userType.sqlType(), userType.sqlType(), path, ColumnOptions.DEFAULT);
    } else if (sourceType instanceof StringType) {
      return (row, i) -> new StringOrBinaryValue(row.getUTF8String(i).getBytes(), true);
    } else if (sourceType instanceof DecimalType decimal) {
      int precision = decimal.precision();
      int scale = decimal.scale();
      return (row, i) -> row.getDecimal(i, precision, scale).toJavaBigDecimal().setScale(scale);
    }
    return createScalarReader(sourceType, path, checkArrayOrder);
  }

  // Dispatches on the class name, because Spark 3.5 lacks the classes of the newer types.
  private static FieldReader createScalarReader(
      DataType type, ColumnPath path, boolean checkArrayOrder) {
    return switch (SparkReflection.getTypeClassName(type)) {
      case "BooleanType" -> (row, i) -> row.getBoolean(i);
      case "ByteType" -> (row, i) -> (long) row.getByte(i);
      case "ShortType" -> (row, i) -> (long) row.getShort(i);
      case "IntegerType" -> (row, i) -> (long) row.getInt(i);
      case "LongType" -> (row, i) -> row.getLong(i);
      case "FloatType" -> (row, i) -> row.getFloat(i);
      case "DoubleType" -> (row, i) -> row.getDouble(i);
      case "BinaryType" -> (row, i) -> StringOrBinaryValue.ofBinary(row.getBinary(i));
      case "DateType" -> (row, i) -> TimeValue.ofEpochDay(row.getInt(i));
      case "TimestampType" -> (row, i) -> TimeValue.ofMicros(TemporalType.INSTANT, row.getLong(i));
      case "TimestampNTZType" ->
          (row, i) -> TimeValue.ofMicros(TemporalType.DATE_TIME, row.getLong(i));
      case "TimestampLTZNanosType" ->
          (row, i) -> readNanosTimestamp(TemporalType.INSTANT, row.get(i, type));
      case "TimestampNTZNanosType" ->
          (row, i) -> readNanosTimestamp(TemporalType.DATE_TIME, row.get(i, type));
      case "TimeType" -> (row, i) -> TimeValue.ofNanos(TemporalType.TIME_OF_DAY, row.getLong(i));
      case "DayTimeIntervalType" ->
          (row, i) -> TimeValue.ofMicros(TemporalType.DURATION, row.getLong(i));
      case "YearMonthIntervalType" ->
          (row, i) ->
              new TextRepresentedValue(Period.ofMonths(row.getInt(i)).normalized().toString());
      case "CalendarIntervalType", "NullType" ->
          (row, i) -> new TextRepresentedValue(Objects.toString(row.get(i, type)));
      case "VariantType" ->
          (row, i) -> VariantNormalizer.normalizeVariantVal(row.get(i, type), checkArrayOrder);
      case "GeometryType", "GeographyType" ->
          (row, i) ->
              StringOrBinaryValue.ofBinary(SparkReflection.getGeospatialBytes(row.get(i, type)));
      default ->
          throw new InputValidationException(
              "Column '%s' has type %s, which Stoker cannot compare; cast or ignore the column."
                  .formatted(path.text(), type.catalogString()));
    };
  }

  private static TimeValue readNanosTimestamp(TemporalType type, Object timestamp) {
    TimeValue truncated = TimeValue.ofMicros(type, SparkReflection.getEpochMicros(timestamp));
    int nanos = truncated.nanos() + SparkReflection.getNanosWithinMicro(timestamp);
    return new TimeValue(type, truncated.seconds(), nanos);
  }

  private static @Nullable Object[] readElements(ArrayData array, FieldReader reader) {
    Object[] elements = new Object[array.numElements()];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = array.isNullAt(i) ? null : reader.readValue(array, i);
    }
    return elements;
  }
}
