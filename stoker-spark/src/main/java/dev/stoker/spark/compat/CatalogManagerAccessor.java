package dev.stoker.spark.compat;

import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;

/** The members of {@code CatalogManager}, which is an interface since Spark 4.2. */
public final class CatalogManagerAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.connector.catalog.CatalogManager";
  private static final ReflectiveSparkMember SESSION_CATALOG =
      ReflectiveSparkMember.method("v1SessionCatalog", 0, CLASS_NAME);
  private static final ReflectiveSparkMember CURRENT_CATALOG =
      ReflectiveSparkMember.method("currentCatalog", 0, CLASS_NAME);
  private static final ReflectiveSparkMember CURRENT_NAMESPACE =
      ReflectiveSparkMember.method("currentNamespace", 0, CLASS_NAME);
  private static final ReflectiveSparkMember SET_CURRENT_CATALOG =
      ReflectiveSparkMember.method("setCurrentCatalog", 1, CLASS_NAME);
  private static final ReflectiveSparkMember SET_CURRENT_NAMESPACE =
      ReflectiveSparkMember.method("setCurrentNamespace", 1, CLASS_NAME);

  private CatalogManagerAccessor() {}

  public static SessionCatalog getSessionCatalog(Object manager) {
    return SESSION_CATALOG.invoke(manager);
  }

  public static String getCurrentCatalogName(Object manager) {
    return CURRENT_CATALOG.<CatalogPlugin>invoke(manager).name();
  }

  public static String[] getCurrentNamespace(Object manager) {
    return CURRENT_NAMESPACE.invoke(manager);
  }

  public static void setCurrentCatalog(Object manager, String catalogName) {
    SET_CURRENT_CATALOG.invoke(manager, catalogName);
  }

  public static void setCurrentNamespace(Object manager, String[] namespace) {
    SET_CURRENT_NAMESPACE.invoke(manager, (Object) namespace);
  }
}
