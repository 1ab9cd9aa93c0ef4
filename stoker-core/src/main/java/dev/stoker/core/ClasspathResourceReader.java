package dev.stoker.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Text that ships inside Stoker's jars. */
public final class ClasspathResourceReader {
  private ClasspathResourceReader() {}

  public static String readText(Class<?> anchorClass, String name) {
    try (InputStream in = Objects.requireNonNull(anchorClass.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stoker's version, from the jar's manifest. */
  public static String getVersion() {
    return Objects.toString(
        ClasspathResourceReader.class.getPackage().getImplementationVersion(), "dev");
  }
}
