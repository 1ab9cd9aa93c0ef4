package dev.stoker.agent.weave;

/** The class that the weaver's tests patch. They call it through {@link PatchTargetApi}. */
public class PatchTarget implements PatchTargetApi {
  private final String name;

  public PatchTarget(String name) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("name is empty");
    }
    this.name = name;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public long multiply(long factor, int count) {
    long product = 0;
    for (int i = 0; i < count; i++) {
      product += factor;
    }
    return count < 0 ? negate(multiply(factor, -count)) : product;
  }

  @Override
  public void append(StringBuilder output) {
    output.append(name);
  }

  @Override
  public int parse(String text) {
    return Integer.parseInt(text);
  }

  @Override
  public int parse(String text, int defaultValue) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      return defaultValue;
    }
  }

  static long negate(long value) {
    return -value;
  }
}
