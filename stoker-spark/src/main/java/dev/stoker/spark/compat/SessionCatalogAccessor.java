package dev.stoker.spark.compat;

import org.apache.spark.sql.catalyst.catalog.SessionCatalog;

/** The private state of a {@link SessionCatalog}. */
public final class SessionCatalogAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.catalyst.catalog.SessionCatalog";
  private static final ReflectiveSparkMember FUNCTION_REGISTRY =
      ReflectiveSparkMember.field("functionRegistry", CLASS_NAME);

  private SessionCatalogAccessor() {}

  public static Object getFunctionRegistry(SessionCatalog catalog) {
    return FUNCTION_REGISTRY.get(catalog);
  }
}
