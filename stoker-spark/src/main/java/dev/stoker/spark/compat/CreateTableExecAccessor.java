package dev.stoker.spark.compat;

import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import scala.Product;

/**
 * The arguments of {@code CreateTableExec} and of its replace, as-select and atomic variants. These
 * case classes share no interface, but all start with the same two parameters.
 */
public final class CreateTableExecAccessor {

  private CreateTableExecAccessor() {}

  public static TableCatalog getCatalog(Product command) {
    return (TableCatalog) command.productElement(0);
  }

  public static Identifier getIdentifier(Product command) {
    return (Identifier) command.productElement(1);
  }
}
