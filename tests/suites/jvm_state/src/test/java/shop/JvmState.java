package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Passes on a stock JVM whose JAVA_TOOL_OPTIONS equals USER_OPTIONS. */
class JvmState {
  private static final String USER_OPTIONS = System.getenv("USER_OPTIONS");
  private static final String[] JAVA_VERSION = {
    System.getProperty("java.home") + "/bin/java", "-version"
  };

  private static void assertPicksUpUserOptions(Process child) throws IOException {
    String output = new String(child.getErrorStream().readAllBytes());
    assertEquals(
        USER_OPTIONS == null ? List.of() : List.of("Picked up JAVA_TOOL_OPTIONS: " + USER_OPTIONS),
        output.lines().filter(line -> line.startsWith("Picked up")).toList());
  }

  @Test
  void childOfProcessBuilder() throws IOException {
    assertPicksUpUserOptions(new ProcessBuilder(JAVA_VERSION).start());
  }

  @Test
  void childOfRuntimeExec() throws IOException {
    assertPicksUpUserOptions(Runtime.getRuntime().exec(JAVA_VERSION));
  }

  @Test
  void childOfAnotherThread() {
    CompletableFuture.runAsync(
            () -> {
              try {
                childOfProcessBuilder();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            })
        .join();
  }

  @Test
  void inputArguments() {
    List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
    String stokerOption = "-javaagent.*|-Dstoker.*|-XX:.*(Archive|ClassList|Diagnostic).*";
    assertEquals(List.of(), options.stream().filter(o -> o.matches(stokerOption)).toList());
  }

  @Test
  void jdkInternals() {
    for (String name : List.of("jdk.internal.misc", "jdk.internal.loader")) {
      assertFalse(Object.class.getModule().isExported(name, getClass().getModule()), name);
    }
  }
}
