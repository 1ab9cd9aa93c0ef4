package dev.stoker.spark.compat;

import java.util.Arrays;
import java.util.List;

/** The listeners of a {@code StreamingQueryManager}, whose class hierarchy changed in Spark 4. */
public final class StreamingQueryManagerAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.streaming.StreamingQueryManager";
  private static final ReflectiveSparkMember LIST_LISTENERS =
      ReflectiveSparkMember.method("listListeners", 0, CLASS_NAME);
  private static final ReflectiveSparkMember REMOVE_LISTENER =
      ReflectiveSparkMember.method("removeListener", 1, CLASS_NAME);

  private StreamingQueryManagerAccessor() {}

  public static List<Object> listListeners(Object manager) {
    return Arrays.asList(LIST_LISTENERS.<Object[]>invoke(manager));
  }

  public static void removeListener(Object manager, Object listener) {
    REMOVE_LISTENER.invoke(manager, listener);
  }
}
