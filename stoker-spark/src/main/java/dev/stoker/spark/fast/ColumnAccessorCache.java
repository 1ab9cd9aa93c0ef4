package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.CodegenAccessor;
import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.compat.ScalaInterop;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.LruCache;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratedClass;
import org.apache.spark.sql.types.DataType;

/**
 * Each task that reads a cache generates the Java source that decodes its columns, only to look up
 * a class that is already compiled. This finds the class by the column types.
 */
@EnabledBy(Setting.PROJECTIONS)
final class ColumnAccessorCache {
  /** The source names the class of a type, and equal string types can have different classes. */
  private record ColumnType(DataType type, Class<?> typeClass) {}

  @MemoCache
  private static final Map<List<ColumnType>, GeneratedClass> CLASSES = LruCache.create(100);

  private ColumnAccessorCache() {}

  @Hook(
      type = "org.apache.spark.sql.execution.columnar.GenerateColumnAccessor$",
      before = "create",
      after = "create",
      descriptor = "\\(Lscala/.*")
  static void reuseGeneratedClass(Call call) throws IllegalAccessException {
    List<DataType> types = ScalaInterop.toJavaList(call.getArgument(0));
    // A key would keep the class loader of a user-defined type reachable.
    if (call.skipped() || types.stream().anyMatch(ProjectionCache::containsUserDefinedType)) {
      return;
    }
    List<ColumnType> key =
        types.stream().map(type -> new ColumnType(type, type.getClass())).toList();
    Object accessor = call.result();
    if (!call.hasCompleted()) {
      GeneratedClass cached = CLASSES.get(key);
      if (cached != null) {
        call.setResult(cached.generate(new Object[0]));
      }
    } else if (accessor != null
        && CodegenAccessor.readGeneratedField(accessor, "this$0") instanceof GeneratedClass code) {
      CLASSES.put(key, code);
    }
  }
}
