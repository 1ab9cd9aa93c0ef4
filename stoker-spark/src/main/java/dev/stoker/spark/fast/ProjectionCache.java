package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CaseClassFactory;
import dev.stoker.spark.compat.CodegenAccessor;
import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.LruCache;
import dev.stoker.spark.run.TestRun;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratedClass;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Each task generates the Java source of its projections again, only to look up a class that is
 * already compiled. This finds the class by the expressions, and gives each task its own instance.
 */
@EnabledBy(Setting.PROJECTIONS)
final class ProjectionCache {
  /** {@code stage} identifies the settings and classes that the source may depend on. */
  private record Key(Object generator, List<Object> expressions, Object option, String stage) {}

  private record Factory(GeneratedClass code, List<@Nullable Object> constants) {}

  private static final String CODEGEN = "org.apache.spark.sql.catalyst.expressions.codegen.";
  private static final int MAX_STRING_BYTES = 4096;
  @MemoCache private static final Map<Key, Factory> FACTORIES = LruCache.create(200);

  private ProjectionCache() {}

  @Hook(
      type = {
        CODEGEN + "CodeGenerator",
        CODEGEN + "GenerateUnsafeProjection$",
        CODEGEN + "GenerateMutableProjection$",
        CODEGEN + "GeneratePredicate$"
      },
      before = "generate",
      after = "generate",
      descriptor = "\\(L[^;]*;Z?\\).*")
  static void generate(Call call) throws ReflectiveOperationException {
    if (!call.hasCompleted()) {
      Key key = createKey(call);
      Factory cached = key == null ? null : FACTORIES.get(key);
      call.setState(key);
      if (cached != null) {
        call.setResult(cached.code().generate(cached.constants().toArray()));
      }
    } else if (call.getState() instanceof Key key && call.result() != null) {
      Factory factory = createFactory(call.result());
      if (factory != null) {
        FACTORIES.put(key, factory);
      }
    }
  }

  private static @Nullable Key createKey(Call call) {
    Object input = call.getArgument(0);
    boolean isSequence = input instanceof scala.collection.Iterable;
    List<Object> expressions = isSequence ? ScalaInterop.toJavaList(input) : List.of(input);
    if (!expressions.stream().allMatch(ProjectionCache::hasExactEquality)) {
      return null;
    }
    String stage =
        expressions.stream().allMatch(ProjectionCache::isColumnOrLiteral)
            ? ""
            : getCurrentStageAttemptKey();
    Object option = call.getArgumentCount() > 1 ? call.getArgument(1) : "";
    return stage == null ? null : new Key(call.getTarget(), expressions, option, stage);
  }

  /** Whether every expression that equals this one also generates the same code. */
  private static boolean hasExactEquality(Object input) {
    return input instanceof Expression expression
        && !expression.exists(ScalaInterop.toFunction(ProjectionCache::hasInexactEquality));
  }

  /** -0.0 equals 0.0, and Python UDTs of one class are equal whatever their sqlType is. */
  private static Object hasInexactEquality(Expression expression) {
    return !expression.getClass().getName().startsWith("org.apache.spark.")
        || Arrays.stream(CaseClassFactory.getConstructorArguments(expression))
            .anyMatch(argument -> isNegativeZero(argument) || containsUserDefinedType(argument));
  }

  private static boolean isNegativeZero(@Nullable Object value) {
    return Double.valueOf(-0.0).equals(value) || Float.valueOf(-0.0f).equals(value);
  }

  static boolean containsUserDefinedType(@Nullable Object value) {
    return value instanceof DataType type
        && type.existsRecursively(ScalaInterop.toFunction(part -> part instanceof UserDefinedType));
  }

  private static boolean isColumnOrLiteral(Object expression) {
    return expression instanceof BoundReference || expression instanceof Literal;
  }

  private static @Nullable String getCurrentStageAttemptKey() {
    TaskContext task = TaskContext.get();
    SparkContext context = TestRun.get().getContext();
    return task == null || context == null
        ? null
        : context.startTime() + "/" + task.stageId() + "/" + task.stageAttemptNumber();
  }

  /**
   * Null if the code references a stateful object, such as a UDF, of which each task has a copy.
   */
  private static @Nullable Factory createFactory(Object generated) throws IllegalAccessException {
    return CodegenAccessor.readGeneratedField(generated, "this$0") instanceof GeneratedClass code
            && CodegenAccessor.readGeneratedField(generated, "references")
                instanceof Object[] constants
            && Arrays.stream(constants).allMatch(ProjectionCache::isImmutable)
        ? new Factory(code, Arrays.asList(constants.clone()))
        : null;
  }

  private static boolean isImmutable(@Nullable Object constant) {
    return constant == null
        || constant instanceof String
        || constant instanceof ZoneId
        || (constant instanceof UTF8String text && text.numBytes() <= MAX_STRING_BYTES)
        || (constant instanceof DataType && !containsUserDefinedType(constant));
  }
}
