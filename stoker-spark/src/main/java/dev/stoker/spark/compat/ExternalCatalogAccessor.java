package dev.stoker.spark.compat;

import java.util.List;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;

/** The members of {@link ExternalCatalog} whose types depend on the Scala version. */
public final class ExternalCatalogAccessor {
  private static final String CLASS_NAME = "org.apache.spark.sql.catalyst.catalog.ExternalCatalog";
  private static final ReflectiveSparkMember LIST_DATABASES =
      ReflectiveSparkMember.method("listDatabases", 0, CLASS_NAME);
  private static final ReflectiveSparkMember LIST_TABLES =
      ReflectiveSparkMember.method("listTables", 1, CLASS_NAME);

  private ExternalCatalogAccessor() {}

  public static List<String> listDatabases(ExternalCatalog catalog) {
    return ScalaInterop.toJavaList(LIST_DATABASES.invoke(catalog));
  }

  public static List<String> listTables(ExternalCatalog catalog, String database) {
    return ScalaInterop.toJavaList(LIST_TABLES.invoke(catalog, database));
  }
}
