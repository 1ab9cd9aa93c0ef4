package dev.stoker.spark.compat;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SharedState;
import org.objenesis.ObjenesisStd;
import scala.Tuple2;
import scala.collection.mutable.HashMap;

/** Copies a {@link SharedState} field by field, since Spark has no method for that. */
public final class SharedStateAccessor {
  private static final Pattern MUTABLE_CLASS_NAME =
      Pattern.compile(
          "org\\.apache\\.spark\\.sql\\..*\\.(SharedState|CacheManager|GlobalTempViewManager"
              + "|ExternalCatalogWithListener|InMemoryCatalog(\\$(Database|Table)Desc)?)");

  private SharedStateAccessor() {}

  /** Returns a state with its own copy of the cache manager, global views and in-memory catalog. */
  public static SharedState copy(SharedState state) {
    return (SharedState) copyIfMutable(state);
  }

  /** Copies Scala hash maps and instances of {@link #MUTABLE_CLASS_NAME}. All else is shared. */
  private static Object copyIfMutable(Object original) {
    if (original instanceof HashMap<?, ?> map) {
      HashMap<Object, Object> copy = new HashMap<>();
      ScalaInterop.<Tuple2<?, ?>>toJavaList(map)
          .forEach(entry -> copy.put(entry._1(), copyIfMutable(entry._2())));
      return copy;
    } else if (!MUTABLE_CLASS_NAME.matcher(original.getClass().getName()).matches()) {
      return original;
    }
    Object copy = new ObjenesisStd().newInstance(original.getClass());
    synchronized (original) {
      for (Field field : original.getClass().getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          copyField(field, original, copy);
        }
      }
    }
    return copy;
  }

  private static void copyField(Field field, Object source, Object target) {
    field.setAccessible(true);
    try {
      Object value = field.get(source);
      field.set(
          target, value == null || field.getName().equals("$outer") ? value : copyIfMutable(value));
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot copy " + field, e);
    }
  }
}
