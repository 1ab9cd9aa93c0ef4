package dev.stoker.compare.codec;

import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.TextRepresentedValue;
import dev.stoker.compare.value.TimeValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Normalizes the elements of a Python RDD. A value that the JVM cannot unpickle without loss
 * arrives as a tuple whose first item is a type tag; see {@code
 * stoker/_assertions/serialization.py}.
 */
public final class PythonRddElementCodec extends JvmObjectCodec {
  private static final long serialVersionUID = 1;

  public PythonRddElementCodec(ColumnOptions options) {
    super(options);
  }

  @Override
  @Nullable Object normalizeValue(@Nullable Object object) {
    if (!(object instanceof Object[] tagged)) {
      return super.normalizeValue(object);
    }
    String tag = (String) tagged[0];
    return switch (tag) {
      case "atom" -> new TextRepresentedValue((String) tagged[1]);
      case "list" -> CompositeValue.ofList(normalizeItems((List<?>) tagged[1]), checkArrayOrder);
      case "set" -> CompositeValue.ofList(normalizeItems((List<?>) tagged[1]), false);
      case "map" ->
          CompositeValue.ofMap(
              normalizeItems((List<?>) tagged[1]), normalizeItems((List<?>) tagged[2]));
      case "struct" ->
          CompositeValue.ofStruct(
              ((List<?>) tagged[1]).toArray(String[]::new), normalizeItems((List<?>) tagged[2]));
      default ->
          new TimeValue(
              TimeValue.TemporalType.valueOf(tag),
              ((Number) tagged[1]).longValue(),
              ((Number) tagged[2]).intValue());
    };
  }
}
