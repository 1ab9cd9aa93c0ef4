package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Each fault is followed by a healthy test. Surefire runs this class only when asked to. */
@TestMethodOrder(MethodOrderer.MethodName.class)
class HeapExhaustion {
  @Test
  void a_taskExhaustsTheHeap() {
    Spark.SESSION.range(1).selectExpr("length(repeat('x', int(id + 2000000000)))").collect();
  }

  @Test
  void b_healthy() {
    assertEquals(3, Spark.SESSION.range(3).count());
  }

  @Test
  void c_driverExhaustsTheHeap() {
    List<long[]> arrays = new ArrayList<>();
    while (arrays.size() < 1000) {
      arrays.add(new long[50_000_000]);
    }
  }

  @Test
  void d_healthy() {
    assertEquals(3, Spark.SESSION.range(3).count());
  }
}
