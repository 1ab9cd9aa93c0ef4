package dev.stoker.spark.fast;

import dev.stoker.spark.compat.PythonSupportAccessor;
import dev.stoker.spark.run.StokerRuntime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.razorvine.pickle.Unpickler;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.python.SerDeUtil;
import org.apache.spark.rdd.ParallelCollectionRDD;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Python list's pickled batches directly. Stock Spark has a Python worker unpickle and
 * pickle them again on every action. The partitions are unchanged.
 */
final class PickledListDirectReader {
  private static final int MAX_DEPTH = 100;

  private PickledListDirectReader() {}

  /** The RDD of values, or null if a worker could change a value or raise an error. */
  @SuppressWarnings("unchecked")
  static @Nullable JavaRDD<?> unpickle(JavaRDD<?> pickles) {
    try {
      if (!(pickles.rdd() instanceof ParallelCollectionRDD<?> local)
          || !containsOnlyBuiltinValues(
              PythonSupportAccessor.getParallelCollectionElements(local))) {
        return null;
      }
      // Consumes the id of the worker's RDD, so that later RDDs get the ids they would on stock
      // Spark.
      local.context().newRddId();
      return SerDeUtil.pythonToJava((JavaRDD<byte[]>) pickles, true);
    } catch (RuntimeException | LinkageError e) {
      StokerRuntime.logInternalError("reading of local rows", e);
      return null;
    }
  }

  private static boolean containsOnlyBuiltinValues(List<byte[]> batches) {
    SerDeUtil.initialize();
    for (byte[] batch : batches) {
      try {
        if (!isBuiltinValue(new Unpickler().loads(batch), 0)) {
          return false;
        }
      } catch (IOException | RuntimeException | StackOverflowError unreadable) {
        return false;
      }
    }
    return true;
  }

  /** Sets may change their order in a worker, and objects of the user's classes run code there. */
  private static boolean isBuiltinValue(@Nullable Object value, int depth) {
    if (value == null
        || value instanceof String
        || value instanceof Number
        || value instanceof Boolean) {
      return true;
    } else if (value instanceof Object[] tuple) {
      return areBuiltinValues(Arrays.asList(tuple), depth);
    } else if (value instanceof ArrayList<?> list) {
      return areBuiltinValues(list, depth);
    } else if (value instanceof Map<?, ?> dict && value.getClass() == HashMap.class) {
      return areBuiltinValues(dict.keySet(), depth) && areBuiltinValues(dict.values(), depth);
    }
    return value.getClass().isArray();
  }

  private static boolean areBuiltinValues(Collection<?> values, int depth) {
    for (Object value : values) {
      if (depth == MAX_DEPTH || !isBuiltinValue(value, depth + 1)) {
        return false;
      }
    }
    return true;
  }
}
