package dev.stoker.compare;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Generates random nested schemas, rows for them, and single-value mutations of a row. */
record RandomRowGenerator(Random random) {
  /** A scalar type, and a function that returns a distinct value of it for each small index. */
  private record ScalarGenerator(DataType type, IntFunction<Object> valueAtIndex) {}

  record Mutation(Object value, String path) {}

  private static final double[] DOUBLES = {0, Double.MIN_VALUE, Double.NaN, 1 / 0.0, 0.3};
  private static final List<ScalarGenerator> SCALAR_GENERATORS =
      List.of(
          new ScalarGenerator(DataTypes.IntegerType, n -> n - 2),
          new ScalarGenerator(DataTypes.LongType, n -> Long.MAX_VALUE - n),
          new ScalarGenerator(DataTypes.DoubleType, n -> DOUBLES[n]),
          new ScalarGenerator(DataTypes.FloatType, n -> n / 3f),
          new ScalarGenerator(DataTypes.StringType, " "::repeat),
          new ScalarGenerator(DataTypes.BinaryType, n -> new byte[n]),
          new ScalarGenerator(DataTypes.createDecimalType(30, 2), n -> BigDecimal.valueOf(n, 2)),
          new ScalarGenerator(DataTypes.DateType, LocalDate::ofEpochDay),
          new ScalarGenerator(DataTypes.TimestampType, n -> Instant.ofEpochSecond(0, -1000L * n)),
          new ScalarGenerator(DataTypes.createDayTimeIntervalType(), Duration::ofMillis));

  StructType generateStructType(int depth) {
    StructType struct = new StructType();
    for (int i = random.nextInt(4); i >= 0; i--) {
      struct = struct.add("f" + i, generateType(depth));
    }
    return struct;
  }

  private DataType generateType(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(5)) {
      case 0 -> generateStructType(depth - 1);
      case 1 -> DataTypes.createArrayType(generateType(depth - 1));
      case 2 -> DataTypes.createMapType(DataTypes.IntegerType, generateType(depth - 1));
      default -> SCALAR_GENERATORS.get(random.nextInt(SCALAR_GENERATORS.size())).type;
    };
  }

  Row generateRow(StructType type) {
    return RowFactory.create(
        List.of(type.fields()).stream()
            .map(field -> generateNullableValue(field.dataType()))
            .toArray());
  }

  private Object generateNullableValue(DataType type) {
    return random.nextInt(6) == 0 ? null : generateValue(type);
  }

  private Object generateValue(DataType type) {
    if (type instanceof StructType struct) {
      return generateRow(struct);
    } else if (type instanceof ArrayType array) {
      return IntStream.range(0, random.nextInt(4))
          .mapToObj(i -> generateNullableValue(array.elementType()))
          .toList();
    } else if (type instanceof MapType map) {
      Map<Integer, Object> entries = new HashMap<>();
      random
          .ints(random.nextInt(4), 0, 9)
          .forEach(key -> entries.put(key, generateNullableValue(map.valueType())));
      return entries;
    }
    ScalarGenerator generator =
        SCALAR_GENERATORS.stream()
            .filter(candidate -> candidate.type.equals(type))
            .findFirst()
            .orElseThrow();
    return generator.valueAtIndex.apply(random.nextInt(DOUBLES.length));
  }

  /** Replaces one value at a random depth, and returns the result with the path of that value. */
  Mutation mutateValue(Object value, DataType type, String path) {
    if (value instanceof Row row && (path.isEmpty() || random.nextInt(6) > 0)) {
      int index = random.nextInt(row.size());
      var field = ((StructType) type).fields()[index];
      Mutation inner = mutateValue(row.get(index), field.dataType(), path + "." + field.name());
      Object[] items = IntStream.range(0, row.size()).mapToObj(row::get).toArray();
      items[index] = inner.value;
      return new Mutation(RowFactory.create(items), inner.path);
    } else if (value instanceof List<?> list && !list.isEmpty()) {
      int index = random.nextInt(list.size());
      Mutation inner =
          mutateValue(list.get(index), ((ArrayType) type).elementType(), path + "[" + index + "]");
      List<Object> items = new ArrayList<>(list);
      items.set(index, inner.value);
      return new Mutation(items, inner.path);
    } else if (value instanceof Map<?, ?> map && !map.isEmpty()) {
      Object key = List.copyOf(map.keySet()).get(random.nextInt(map.size()));
      Mutation inner =
          mutateValue(map.get(key), ((MapType) type).valueType(), path + "[" + key + "]");
      Map<Object, Object> entries = new HashMap<>(map);
      entries.put(key, inner.value);
      return new Mutation(entries, inner.path);
    }
    Object replacement =
        value instanceof Row || value instanceof List || value instanceof Map
            ? null
            : generateNullableValue(type);
    return Objects.deepEquals(replacement, value)
        ? mutateValue(value, type, path)
        : new Mutation(replacement, path.substring(1));
  }
}
