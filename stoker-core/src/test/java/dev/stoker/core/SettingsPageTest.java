package dev.stoker.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/settings.md}, and fails when the file differs. */
class SettingsPageTest {
  private static final Path PAGE = Path.of("../docs/settings.md");
  private static final String REGENERATE =
      "mvn -q -pl stoker-core test -Dtest=SettingsPageTest -Dregenerate";

  private static final String INTRODUCTION =
      """
      <!-- Generated from Setting.java by: %s -->
      # Settings

      Every setting is one `spark.stoker.*` key, and can be given in any of these ways:

      | Way | Example |
      |---|---|
      | `stoker run` | `--set spark.stoker.planGuard=false` |
      | A system property | `-Dspark.stoker.planGuard=false` |
      | A Spark conf | `.config("spark.stoker.planGuard", "false")` |
      | A pytest ini line | `spark.stoker.planGuard = false` |

      An unknown key is an error that names the nearest one. On a cluster it is a warning.
      """
          .formatted(REGENERATE);

  @Test
  void thePageIsUpToDate() throws IOException {
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(PAGE, page());
    }
    assertThat(PAGE).as("To bring it up to date, run: " + REGENERATE).hasContent(page());
  }

  private static String page() {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    for (Setting.Role role : Setting.Role.values()) {
      page.append("\n## " + heading(role) + "\n\n| Key | Default | Meaning |\n|---|---|---|\n");
      for (Setting setting : Setting.values()) {
        if (setting.role() == role) {
          String value = setting.defaultValue().isEmpty() ? "" : "`" + setting.defaultValue() + "`";
          String meaning = setting.description().replace("|", "\\|");
          page.append("| `%s` | %s | %s |\n".formatted(setting.key(), value, meaning));
        }
      }
    }
    return page.toString();
  }

  private static String heading(Setting.Role role) {
    return switch (role) {
      case GENERAL -> "General";
      case CLEAN_UP -> "Clean-up";
      case GUARD -> "Guards";
      case FAST_PATH -> "Fast paths";
    };
  }
}
