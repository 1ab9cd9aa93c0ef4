package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.StringWriter;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** The project has no log4j file, so Spark's default profile applies. */
class LogCapture {
  private final SparkSession spark = Spark.SESSION;

  @Test
  void applicationInfoIsLogged() {
    LogManager.getLogger("shop").info("An application event");
    assertTrue(LogManager.getLogger("shop").isInfoEnabled());
  }

  @Test
  void anAppenderGetsEveryInfoEvent() {
    StringWriter output = new StringWriter();
    WriterAppender appender = WriterAppender.newBuilder().setName("test").setTarget(output).build();
    Logger root = (Logger) LogManager.getRootLogger();
    appender.start();
    root.addAppender(appender);
    try {
      LogManager.getLogger("shop").info("A captured event");
      assertEquals(3, spark.range(3).count());
    } finally {
      root.removeAppender(appender);
    }
    assertTrue(output.toString().contains("A captured event"));
    assertTrue(output.toString().contains("Got job"));
  }
}
