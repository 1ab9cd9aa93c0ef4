package dev.stoker.compare.support;

import java.io.Console;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Product;
import scala.collection.JavaConverters;

/**
 * Typed accessors for the public members of Spark, and one of the JDK, whose signature or existence
 * depends on the version. A parameter is an {@code Object} where its class is not the same in every
 * supported Spark.
 *
 * <p>This module is loaded alone into PySpark's JVM, so it cannot share {@code stoker-spark}'s
 * accessors.
 */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
public final class SparkReflection {
  /** One field of a variant object; {@code value} is a {@code Variant}. */
  public record VariantField(String key, Object value) {}

  private record MethodKey(Class<?> owner, String name, List<Class<?>> argumentTypes) {}

  private interface ReflectiveCall<T> {
    T call() throws ReflectiveOperationException;
  }

  /** Loaded on first use, because Spark 3.5 has no variant type. */
  private static final class VariantClasses {
    static final Class<?> VARIANT = loadClass("org.apache.spark.types.variant.Variant");
    static final Class<?> BUILDER = loadClass("org.apache.spark.types.variant.VariantBuilder");
    static final Class<?> VARIANT_VAL = loadClass("org.apache.spark.unsafe.types.VariantVal");
  }

  private static final Map<MethodKey, Method> METHOD_CACHE = new ConcurrentHashMap<>();

  private SparkReflection() {}

  // Contexts, sessions and plans

  public static List<String> listJars(SparkContext context) {
    return ScalaCollections.toJavaList(invokeMethod(context, "listJars"));
  }

  public static ZoneId parseZoneId(String zoneId) {
    Class<?> dateTimeUtils = loadClass("org.apache.spark.sql.catalyst.util.DateTimeUtils");
    return invokeMethod(dateTimeUtils, "getZoneId", zoneId);
  }

  public static SparkSession cloneSession(SparkSession session) {
    return invokeMethod(session, "cloneSession");
  }

  public static boolean isConnectDataset(Dataset<?> dataset) {
    return dataset.getClass().getName().contains(".connect.");
  }

  /** Returns a DataFrame of {@code session} that has the analyzed plan of {@code dataset}. */
  public static Dataset<Row> copyToSession(Dataset<?> dataset, SparkSession session) {
    return invokeMethod(dataset.getClass(), "ofRows", session, dataset.queryExecution().analyzed());
  }

  public static List<Product> collectPlanLeaves(LogicalPlan plan) {
    return ScalaCollections.toJavaList(invokeMethod(plan, "collectLeaves"));
  }

  public static List<InternalRow> getLocalRows(LocalRelation relation) {
    return ScalaCollections.toJavaList(invokeMethod(relation, "data"));
  }

  // Streams

  public static Object createMemoryStream(SparkSession session, StructType schema) {
    Class<?> memoryStreamClass =
        loadClass(
            "org.apache.spark.sql.execution.streaming.runtime.MemoryStream",
            "org.apache.spark.sql.execution.streaming.MemoryStream");
    return invokeMethod(memoryStreamClass, "apply", Encoders.row(schema), session.sqlContext());
  }

  public static Dataset<Row> getMemoryStreamDataFrame(Object memoryStream) {
    return invokeMethod(memoryStream, "toDF");
  }

  public static void addMemoryStreamRows(Object memoryStream, List<Row> rows) {
    invokeMethod(memoryStream, "addData", JavaConverters.asScalaBuffer(rows));
  }

  /** Returns whether {@code candidate} is the {@code MemoryStreamTable} of {@code memoryStream}. */
  public static boolean isMemoryStreamTable(@Nullable Object candidate, Object memoryStream) {
    return candidate != null
        && candidate.getClass().getSimpleName().equals("MemoryStreamTable")
        && invokeMethod(candidate, "stream") == memoryStream;
  }

  public static void setWriterOption(DataStreamWriter<Row> writer, String key, String value) {
    invokeMethod(writer, "option", key, value);
  }

  // Data types that Spark 3.5 lacks

  /** Returns a name such as {@code IntegerType}, without the suffix of a Scala object. */
  public static String getTypeClassName(DataType type) {
    return type.getClass().getSimpleName().replace("$", "");
  }

  /** Returns the bytes of a geometry or geography value. */
  public static byte[] getGeospatialBytes(Object geospatialValue) {
    return invokeMethod(geospatialValue, "getBytes");
  }

  public static long getEpochMicros(Object nanosTimestamp) {
    return SparkReflection.<Long>readField(nanosTimestamp, "epochMicros");
  }

  public static short getNanosWithinMicro(Object nanosTimestamp) {
    return SparkReflection.<Short>readField(nanosTimestamp, "nanosWithinMicro");
  }

  // Variants: a row holds a VariantVal, and a Variant gives access to its content.

  public static boolean isVariantVal(Object value) {
    return value.getClass().getSimpleName().equals("VariantVal");
  }

  public static Object parseJsonToVariantVal(String json) {
    Object variant = invokeMethod(VariantClasses.BUILDER, "parseJson", json, false);
    return convertBetweenVariantAndVariantVal(variant, VariantClasses.VARIANT_VAL);
  }

  public static Object toVariant(Object variantVal) {
    return convertBetweenVariantAndVariantVal(variantVal, VariantClasses.VARIANT);
  }

  private static Object convertBetweenVariantAndVariantVal(Object source, Class<?> targetClass) {
    byte[] value = getVariantValueBytes(source);
    byte[] metadata = invokeMethod(source, "getMetadata");
    return callAndUnwrapReflectionException(
        () -> targetClass.getConstructor(byte[].class, byte[].class).newInstance(value, metadata));
  }

  /** Returns the name of a constant of {@code VariantUtil.Type}, such as {@code OBJECT}. */
  public static String getVariantTypeName(Object variant) {
    return SparkReflection.<Enum<?>>invokeMethod(variant, "getType").name();
  }

  public static int getVariantFieldCount(Object variant) {
    return SparkReflection.<Integer>invokeMethod(variant, "objectSize");
  }

  public static VariantField getVariantField(Object variant, int index) {
    Object field = invokeMethod(variant, "getFieldAtIndex", index);
    return new VariantField(readField(field, "key"), readField(field, "value"));
  }

  public static int getVariantElementCount(Object variant) {
    return SparkReflection.<Integer>invokeMethod(variant, "arraySize");
  }

  public static Object getVariantElement(Object variant, int index) {
    return invokeMethod(variant, "getElementAtIndex", index);
  }

  public static boolean getVariantBoolean(Object variant) {
    return SparkReflection.<Boolean>invokeMethod(variant, "getBoolean");
  }

  public static long getVariantLong(Object variant) {
    return SparkReflection.<Long>invokeMethod(variant, "getLong");
  }

  public static float getVariantFloat(Object variant) {
    return SparkReflection.<Float>invokeMethod(variant, "getFloat");
  }

  public static double getVariantDouble(Object variant) {
    return SparkReflection.<Double>invokeMethod(variant, "getDouble");
  }

  public static BigDecimal getVariantDecimal(Object variant) {
    return invokeMethod(variant, "getDecimal");
  }

  public static String getVariantString(Object variant) {
    return invokeMethod(variant, "getString");
  }

  public static byte[] getVariantBinary(Object variant) {
    return invokeMethod(variant, "getBinary");
  }

  public static UUID getVariantUuid(Object variant) {
    return invokeMethod(variant, "getUuid");
  }

  /** Returns the encoded value, without its metadata. */
  public static byte[] getVariantValueBytes(Object variant) {
    return invokeMethod(variant, "getValue");
  }

  // The JDK

  /** Calls {@code Console.isTerminal}, which requires Java 22 or later. */
  public static boolean isTerminal(Console console) {
    return SparkReflection.<Boolean>invokeMethod(console, "isTerminal");
  }

  /** Invokes an instance method, or a static method if {@code target} is a {@code Class}. */
  private static <T> T invokeMethod(Object target, String name, Object... arguments) {
    Class<?> owner = target instanceof Class<?> type ? type : target.getClass();
    Class<?>[] argumentTypes = ClassUtils.toClass(arguments);
    Method method =
        METHOD_CACHE.computeIfAbsent(
            new MethodKey(owner, name, List.of(argumentTypes)),
            key -> MethodUtils.getMatchingAccessibleMethod(owner, name, argumentTypes));
    if (method == null) {
      throw new NoSuchMethodError(owner.getName() + "." + name);
    }
    return callAndUnwrapReflectionException(() -> (T) method.invoke(target, arguments));
  }

  private static <T> T readField(Object target, String name) {
    return callAndUnwrapReflectionException(() -> (T) target.getClass().getField(name).get(target));
  }

  /** Loads the first of {@code classNames} that exists in this Spark version. */
  private static Class<?> loadClass(String... classNames) {
    for (String className : classNames) {
      try {
        return Class.forName(className);
      } catch (ClassNotFoundException e) {
        // Try the name that the class has in another Spark version.
      }
    }
    throw new NoClassDefFoundError(classNames[0]);
  }

  /** Rethrows the exception of the invoked member, not the reflective wrapper around it. */
  private static <T> T callAndUnwrapReflectionException(ReflectiveCall<T> call) {
    try {
      return call.call();
    } catch (ReflectiveOperationException e) {
      return ExceptionUtils.rethrow(e.getCause() == null ? e : e.getCause());
    }
  }
}
