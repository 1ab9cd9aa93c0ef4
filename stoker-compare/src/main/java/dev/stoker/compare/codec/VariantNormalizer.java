package dev.stoker.compare.codec;

import dev.stoker.compare.support.SparkReflection;
import dev.stoker.compare.support.SparkReflection.VariantField;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.StringOrBinaryValue;
import dev.stoker.compare.value.TextRepresentedValue;
import dev.stoker.compare.value.TimeValue;
import dev.stoker.compare.value.TimeValue.TemporalType;
import java.math.BigDecimal;
import java.util.Arrays;

/** Normalizes Spark 4's variants by content, because one value has many binary encodings. */
final class VariantNormalizer {
  private VariantNormalizer() {}

  static Object normalizeVariantVal(Object variantVal, boolean checkArrayOrder) {
    return normalizeVariant(SparkReflection.toVariant(variantVal), checkArrayOrder);
  }

  private static Object normalizeVariant(Object variant, boolean checkArrayOrder) {
    return switch (SparkReflection.getVariantTypeName(variant)) {
      case "OBJECT" -> normalizeObject(variant, checkArrayOrder);
      case "ARRAY" -> normalizeArray(variant, checkArrayOrder);
      case "NULL" -> new TextRepresentedValue("variant null");
      case "BOOLEAN" -> SparkReflection.getVariantBoolean(variant);
      // The variant specification treats integers and decimals as one logical type.
      case "LONG" ->
          BigDecimal.valueOf(SparkReflection.getVariantLong(variant)).stripTrailingZeros();
      case "DECIMAL" -> SparkReflection.getVariantDecimal(variant).stripTrailingZeros();
      case "FLOAT" -> SparkReflection.getVariantFloat(variant);
      case "DOUBLE" -> SparkReflection.getVariantDouble(variant);
      case "STRING" -> StringOrBinaryValue.ofString(SparkReflection.getVariantString(variant));
      case "BINARY" -> StringOrBinaryValue.ofBinary(SparkReflection.getVariantBinary(variant));
      case "DATE" -> TimeValue.ofEpochDay(SparkReflection.getVariantLong(variant));
      case "TIMESTAMP" ->
          TimeValue.ofMicros(TemporalType.INSTANT, SparkReflection.getVariantLong(variant));
      case "TIMESTAMP_NTZ" ->
          TimeValue.ofMicros(TemporalType.DATE_TIME, SparkReflection.getVariantLong(variant));
      case "UUID" -> new TextRepresentedValue(SparkReflection.getVariantUuid(variant).toString());
      default -> StringOrBinaryValue.ofBinary(SparkReflection.getVariantValueBytes(variant));
    };
  }

  private static CompositeValue normalizeObject(Object variant, boolean checkArrayOrder) {
    Object[] keys = new Object[SparkReflection.getVariantFieldCount(variant)];
    Object[] values = new Object[keys.length];
    for (int i = 0; i < keys.length; i++) {
      VariantField field = SparkReflection.getVariantField(variant, i);
      keys[i] = StringOrBinaryValue.ofString(field.key());
      values[i] = normalizeVariant(field.value(), checkArrayOrder);
    }
    return CompositeValue.ofMap(keys, values);
  }

  private static CompositeValue normalizeArray(Object variant, boolean checkArrayOrder) {
    Object[] elements = new Object[SparkReflection.getVariantElementCount(variant)];
    Arrays.setAll(
        elements,
        i -> normalizeVariant(SparkReflection.getVariantElement(variant, i), checkArrayOrder));
    return CompositeValue.ofList(elements, checkArrayOrder);
  }
}
