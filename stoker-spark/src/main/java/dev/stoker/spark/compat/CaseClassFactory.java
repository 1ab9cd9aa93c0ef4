package dev.stoker.spark.compat;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import scala.Product;

/** Builds Spark's case classes, whose constructors gain parameters from version to version. */
public final class CaseClassFactory {
  private CaseClassFactory() {}

  /** Creates an instance from {@code leadingArguments} and this version's defaults for the rest. */
  public static <T> T create(Class<T> type, Object... leadingArguments) {
    List<Object> arguments = new ArrayList<>(Arrays.asList(leadingArguments));
    for (int position = leadingArguments.length + 1;
        position <= getPrimaryConstructor(type).getParameterCount();
        position++) {
      arguments.add(ReflectiveAccess.call(type, "$lessinit$greater$default$" + position));
    }
    return ReflectiveAccess.create(type, arguments.toArray());
  }

  /** Returns the constructor arguments of {@code instance}. */
  public static Object[] getConstructorArguments(Product instance) {
    Object[] arguments = new Object[instance.productArity()];
    Arrays.setAll(arguments, instance::productElement);
    return arguments;
  }

  /** Creates an instance from as many of {@code arguments} as this version's constructor takes. */
  static <T> T createDroppingExtraArguments(Class<T> type, Object... arguments) {
    return ReflectiveAccess.create(
        type, Arrays.copyOf(arguments, getPrimaryConstructor(type).getParameterCount()));
  }

  static Constructor<?> getPrimaryConstructor(Class<?> type) {
    return Arrays.stream(type.getConstructors())
        .max(Comparator.comparingInt(Constructor::getParameterCount))
        .orElseThrow();
  }
}
