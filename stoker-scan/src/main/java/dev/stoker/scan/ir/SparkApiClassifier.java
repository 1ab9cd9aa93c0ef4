package dev.stoker.scan.ir;

import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.NamedArgument;
import dev.stoker.scan.ir.Expr.StringLiteral;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Classifies calls, types and variables by Spark's API names and common naming conventions. */
public final class SparkApiClassifier {
  public static final Set<String> CACHE_METHODS = Set.of("cache", "persist", "cacheTable");
  public static final Set<String> RELEASE_METHODS =
      Set.of("unpersist", "unpersistVertices", "uncacheTable", "clearCache", "stop");

  /** Dataset methods that common collections and other DataFrame libraries do not have. */
  public static final Set<String> DATASET_ONLY_METHODS =
      Set.of(
          "withColumn",
          "withColumns",
          "withColumnRenamed",
          "withColumnsRenamed",
          "selectExpr",
          "unionAll",
          "unionByName",
          "crossJoin",
          "exceptAll",
          "intersectAll",
          "dropDuplicates");

  /** Transformations that combine the plans of two DataFrames. */
  public static final Set<String> BINARY_TRANSFORMATIONS =
      Set.of(
          "union",
          "unionAll",
          "unionByName",
          "join",
          "joinWith",
          "crossJoin",
          "except",
          "exceptAll",
          "subtract",
          "intersect",
          "intersectAll");

  /** Transformations that read their input once. */
  public static final Set<String> TRANSFORMATIONS =
      union(
          union(DATASET_ONLY_METHODS, BINARY_TRANSFORMATIONS),
          Set.of(
              "select",
              "filter",
              "where",
              "drop",
              "distinct",
              "groupBy",
              "groupby",
              "agg",
              "limit",
              "sample",
              "repartition",
              "coalesce",
              "map",
              "flatMap",
              "mapValues",
              "mapPartitions",
              "reduceByKey",
              "fillna",
              "dropna",
              "toDF",
              "hint"));

  /** Transformations that read their input twice, because range partitioning samples it first. */
  public static final Set<String> SORT_METHODS =
      Set.of("sort", "orderBy", "sortBy", "sortByKey", "repartitionByRange");

  /** Methods whose result uses the same cache entry as their receiver. */
  public static final Set<String> CACHE_PRESERVING_METHODS =
      Set.of("as", "alias", "asInstanceOf", "setName", "toJavaRDD");

  public static final Set<String> ACTIONS =
      Set.of(
          "count",
          "collect",
          "collectAsList",
          "show",
          "first",
          "head",
          "take",
          "toPandas",
          "write",
          "saveAsTextFile");
  public static final Set<String> METADATA_METHODS =
      Set.of("columns", "schema", "dtypes", "printSchema");
  public static final Set<String> SESSION_FACTORIES =
      Set.of("getOrCreate", "SparkContext", "JavaSparkContext");

  /** Matches user-defined functions that are assumed to release their receiver and arguments. */
  public static final Pattern RELEASE_FUNCTION_NAME =
      Pattern.compile("(?i).*(unpersist|uncache|release|clean_?up|dispose).*");

  private static final Set<String> OTHER_PARAMETERLESS_METHODS =
      Set.of("distinct", "toDF", "getOrCreate", "checkpoint", "localCheckpoint");
  private static final Pattern CACHEABLE_TYPE =
      Pattern.compile("Dataset|DataFrame|RDD|DStream|Graph|^(var|Any|[A-Z]{1,2})$");
  private static final Pattern STORAGE_LEVEL_NAME =
      Pattern.compile("(?i)level|storage|lvl|memory|disk|off_heap");
  private static final Pattern SESSION_NAME =
      Pattern.compile("(?i).*spark(_?(session|context|ctx))?|_?(j?sc|ss|session)");
  private static final Pattern OTHER_LIBRARY =
      Pattern.compile(
          "(tf|tfds|tensorflow|pl|polars|dd|da|dask|xr|pd|ibis|functools|st|Mono|Flux|Observable"
              + "|Flowable|Single|Maybe|Completable)([.<\\[].*)?");

  private SparkApiClassifier() {}

  private static Set<String> union(Set<String> a, Set<String> b) {
    return Stream.concat(a.stream(), b.stream()).collect(Collectors.toUnmodifiableSet());
  }

  static boolean isCallableWithoutParentheses(String name) {
    return CACHE_METHODS.contains(name)
        || RELEASE_METHODS.contains(name)
        || ACTIONS.contains(name)
        || CACHE_PRESERVING_METHODS.contains(name)
        || OTHER_PARAMETERLESS_METHODS.contains(name);
  }

  /** {@code cache()} or {@code persist(level)}, but not JPA's {@code persist(entity)}. */
  public static boolean isCacheCall(Expr expr) {
    if (!(expr instanceof Call call)
        || call.receiver() == null
        || call.receiver().equals(ExprFactory.THIS)) {
      return false;
    }
    List<Expr> arguments = call.arguments();
    return switch (call.name()) {
      case "cache" -> arguments.isEmpty();
      case "persist" ->
          arguments.isEmpty()
              || (arguments.size() == 1 && isStorageLevelArgument(arguments.get(0)));
      default -> false;
    };
  }

  private static boolean isStorageLevelArgument(Expr argument) {
    String argumentName =
        argument instanceof NamedArgument named
            ? named.name()
            : argument instanceof Call call
                ? call.getChainRoot().toDottedName() + call.name()
                : argument.toDottedName();
    return STORAGE_LEVEL_NAME.matcher(argumentName).find();
  }

  /** Whether {@code call} creates a session or context, or gets the active one. */
  public static boolean createsSession(Call call) {
    if (!call.name().equals("getOrCreate")) {
      return SESSION_FACTORIES.contains(call.name());
    }
    return call.receiver() != null && call.arguments().size() <= 1;
  }

  public static boolean isSessionName(String dottedName) {
    return SESSION_NAME.matcher(dottedName.substring(dottedName.lastIndexOf('.') + 1)).matches();
  }

  public static boolean isCacheableType(String type) {
    return CACHEABLE_TYPE.matcher(type).find();
  }

  /**
   * Whether {@code name} belongs to another library with a {@code cache()} or {@code persist()}.
   */
  public static boolean isOtherLibrary(String name) {
    return OTHER_LIBRARY.matcher(name).matches();
  }

  public static boolean clearsAllCaches(Call call) {
    return call.name().equals("clearCache")
        || (call.name().equals("sql")
            && !call.arguments().isEmpty()
            && call.arguments().get(0) instanceof StringLiteral sql
            && sql.value().equalsIgnoreCase("clear cache"));
  }
}
