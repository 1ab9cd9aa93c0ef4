package dev.stoker.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs the Java examples of the manual, each as a block with {@code spark} in scope.
 */
@Tag("spark")
class AssertionDocsTest {
  @Test
  void javaExamplesCompileAndRun(@TempDir Path outputDirectory) throws Exception {
    List<String> examples =
        Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../docs/assertions.md")))
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(examples).isNotEmpty();
    StringBuilder imports = new StringBuilder();
    StringBuilder body = new StringBuilder();
    for (String example : examples) {
      ("{\n" + example + "}")
          .lines()
          .forEach(line -> (line.startsWith("import ") ? imports : body).append(line).append('\n'));
    }
    Path source = outputDirectory.resolve("Examples.java");
    Files.writeString(
        source,
        "%s public class Examples { public static void run(%s spark) throws Exception { %s } }"
            .formatted(imports, SparkSession.class.getName(), body));

    assertThat(
            ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "" + source))
        .isZero();
    URL[] classPath = {outputDirectory.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classPath, getClass().getClassLoader())) {
      loader
          .loadClass("Examples")
          .getMethod("run", SparkSession.class)
          .invoke(null, PlainSession.get());
    }
  }
}
