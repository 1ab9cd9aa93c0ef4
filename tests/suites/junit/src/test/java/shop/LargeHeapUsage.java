package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Needs more than Gradle's default heap. */
class LargeHeapUsage {
  @Test
  void holdsMoreThanTheDefaultHeap() throws InterruptedException {
    Spark.SESSION.range(1).count();
    byte[][] arrays = new byte[700][1 << 20];
    System.gc();
    Thread.sleep(1500);
    assertEquals(700, Spark.SESSION.range(arrays.length).count());
  }
}
