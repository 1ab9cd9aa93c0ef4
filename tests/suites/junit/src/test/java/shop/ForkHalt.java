package shop;

import org.junit.jupiter.api.Test;

/** Surefire runs this class only when asked to. */
class ForkHalt {
  @Test
  void haltsTheFork() {
    Runtime.getRuntime().halt(134 + (int) Spark.SESSION.range(3).count());
  }
}
