package dev.stoker.cli;

import dev.stoker.core.ClasspathResourceReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Makes every Python that inherits an environment load Stoker: pytest through the plugin, tox
 * through a plugin that passes the environment on, and any other program through {@code
 * sitecustomize}.
 *
 * <p>{@code PYTEST_PLUGINS} is not used, because pytest exits if a module named there cannot be
 * imported.
 *
 * <p>pytest normally finds an entry point on {@code PYTHONPATH}. If the command replaces that
 * variable or disables entry points, it finds {@code stoker_loader/conftest.py} through {@code
 * PYTEST_ADDOPTS}; that file describes how.
 */
final class PythonLoaderInstaller {
  /** More levels than a working directory has. Those above the root are ignored. */
  private static final String PATH_TO_ROOT = "/..".repeat(48);

  private PythonLoaderInstaller() {}

  /** {@code importDirectory} must already contain the {@code stoker} package. */
  static void install(Path importDirectory, Map<String, String> environment) throws IOException {
    Path loader = Files.createDirectory(importDirectory.resolve("stoker_loader"));
    Files.createFile(loader.resolve("__init__.py"));
    for (String name : new String[] {"plugin.py", "conftest.py", "recollect.py", "tox_plugin.py"}) {
      String source =
          ClasspathResourceReader.readText(PythonLoaderInstaller.class, "stoker_loader/" + name);
      Files.writeString(loader.resolve(name), source);
    }
    Files.writeString(
        importDirectory.resolve("sitecustomize.py"),
        ClasspathResourceReader.readText(
            PythonLoaderInstaller.class, "stoker_loader/sitecustomize.py"));
    Path metadata = Files.createDirectory(importDirectory.resolve("stoker_loader-1.dist-info"));
    Files.writeString(metadata.resolve("METADATA"), "Name: stoker-loader\nVersion: 1\n");
    Files.writeString(
        metadata.resolve("entry_points.txt"),
        "[pytest11]\nstoker_loader.plugin = stoker_loader.plugin\n[tox]\nstoker = stoker_loader.tox_plugin\n");
    AgentEnvironmentConfigurer.appendToVariable(
        environment, "PYTHONPATH", File.pathSeparator, importDirectory.toString());

    String option = "--stoker-loader= " + PATH_TO_ROOT + loader.resolve("recollect.py");
    // "-p" has no effect but to end an option with an optional value, such as a preceding --cov.
    String arguments = "-p no:stoker_unused " + quoteArgument(option);
    AgentEnvironmentConfigurer.appendToVariable(environment, "PYTEST_ADDOPTS", " ", arguments);
  }

  /** Quotes one argument of {@code PYTEST_ADDOPTS}, which pytest splits as a shell does. */
  static String quoteArgument(String argument) {
    return "'" + argument.replace("'", "'\\''") + "'";
  }
}
