package dev.stoker.core;

import org.jspecify.annotations.Nullable;

/** One line that supports a finding, and where it was read if it came from a file. */
public record Evidence(String text, @Nullable Location source) {
  public Evidence {
    text =
        source == null ? Redaction.clean(text) : Redaction.redactFileContent(source.file(), text);
  }

  public static Evidence of(String text) {
    return new Evidence(text, null);
  }
}
