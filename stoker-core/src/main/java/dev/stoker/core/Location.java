package dev.stoker.core;

/** A line of the user's source. {@code line} counts from 1, and is 0 when unknown. */
public record Location(String file, int line) {
  @Override
  public String toString() {
    return line > 0 ? file + ":" + line : file;
  }
}
