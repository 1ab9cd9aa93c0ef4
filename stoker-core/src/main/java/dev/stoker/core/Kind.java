package dev.stoker.core;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of the catalogue. {@code toolFixes} replaces {@code fix} for some build tools. */
public record Kind(
    String id,
    Severity severity,
    String title,
    String fix,
    @Nullable Map<BuildTool, String> toolFixes) {

  String getFix(BuildTool tool) {
    return toolFixes == null ? fix : toolFixes.getOrDefault(tool, fix);
  }
}
