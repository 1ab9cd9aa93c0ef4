package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Passes in a stock fork whose JAVA_TOOL_OPTIONS equals USER_OPTIONS. */
class ForkState {
  @Test
  void environmentVariable() {
    assertEquals(System.getenv("USER_OPTIONS"), System.getenv("JAVA_TOOL_OPTIONS"));
  }

  @Test
  void commandLineProperty() {
    assertEquals(System.getenv("SHOP_NAME_CODE_POINTS"), toCodePoints("shop.name"));
  }

  private static String toCodePoints(String property) {
    String value = System.getProperty(property);
    return value == null ? null : value.codePoints().boxed().toList().toString();
  }
}
