package shop;

import org.junit.jupiter.api.Test;

class FreshJvmTest {
  @Test
  void seesNoEarlierRun() throws Exception {
    FreshJvmCheck.run();
  }
}
