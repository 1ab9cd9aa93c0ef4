package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.sql.Date;
import org.junit.jupiter.api.Test;

/** Each test needs different JDK packages to be open, or closed. */
class ModuleAccess {
  @Test
  void countsRows() {
    assertEquals(3, Spark.SESSION.range(3).count());
  }

  @Test
  void collectsDate() {
    Object actual = Spark.SESSION.sql("SELECT DATE '2020-01-02'").first().get(0);
    assertEquals(Date.valueOf("2020-01-02"), actual);
  }

  @Test
  void javaLangIsClosed() {
    assertFalse(Object.class.getModule().isOpen("java.lang", Spark.SESSION.getClass().getModule()));
    assertNull(System.getProperty("io.netty.tryReflectionSetAccessible"));
  }
}
