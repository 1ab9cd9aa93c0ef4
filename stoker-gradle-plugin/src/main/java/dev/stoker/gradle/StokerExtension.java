package dev.stoker.gradle;

import org.gradle.api.provider.MapProperty;

/** The {@code stoker} block of a build script. */
public interface StokerExtension {
  /** Settings by name, without {@code spark.stoker.}. */
  MapProperty<String, String> getSettings();
}
