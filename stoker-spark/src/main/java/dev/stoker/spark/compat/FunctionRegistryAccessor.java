package dev.stoker.spark.compat;

import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.Map;

/** The entries of a scalar or table function registry. An entry is a pair of info and builder. */
public final class FunctionRegistryAccessor {
  private static final String CLASS_NAME =
      "org.apache.spark.sql.catalyst.analysis.SimpleFunctionRegistryBase";
  private static final ReflectiveSparkMember FUNCTION_BUILDERS =
      ReflectiveSparkMember.method("functionBuilders", 0, CLASS_NAME);
  private static final ReflectiveSparkMember NORMALIZE_NAME =
      ReflectiveSparkMember.method("normalizeFuncName", 1, CLASS_NAME);
  private static final ReflectiveSparkMember REGISTER_FUNCTION =
      ReflectiveSparkMember.method(
          "registerFunction",
          types -> types.length == 3 && types[1] == ExpressionInfo.class,
          CLASS_NAME);
  private static final ReflectiveSparkMember DROP_FUNCTION =
      ReflectiveSparkMember.method("dropFunction", 1, CLASS_NAME);

  private FunctionRegistryAccessor() {}

  public static @Nullable Tuple2<?, ?> findEntry(Object registry, FunctionIdentifier id) {
    Map<FunctionIdentifier, Tuple2<?, ?>> entries = FUNCTION_BUILDERS.invoke(registry);
    FunctionIdentifier key = NORMALIZE_NAME.invoke(registry, id);
    Option<Tuple2<?, ?>> entry = entries.get(key);
    return entry.isDefined() ? entry.get() : null;
  }

  /** A null {@code entry} drops the function. */
  public static void setEntry(
      Object registry, FunctionIdentifier id, @Nullable Tuple2<?, ?> entry) {
    if (entry == null) {
      DROP_FUNCTION.invoke(registry, id);
    } else {
      REGISTER_FUNCTION.invoke(registry, id, entry._1(), entry._2());
    }
  }
}
