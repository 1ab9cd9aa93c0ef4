package dev.stoker.agent.command;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;

/**
 * What a {@code java} command runs. For {@code -jar}, that is read from the jar's manifest.
 *
 * @param arguments the arguments of {@code main}
 */
public record JavaApplication(
    PartitionedClassPath classPath, String mainClass, List<String> arguments) {
  /** {@code command} must name a main class or a jar. */
  public static JavaApplication of(JavaCommand command) throws IOException {
    List<String> rest =
        List.copyOf(command.arguments().subList(command.mainIndex(), command.arguments().size()));
    if (!rest.get(0).equals("-jar")) {
      return new JavaApplication(
          PartitionedClassPath.parse(command.classPath()),
          rest.get(0),
          rest.subList(1, rest.size()));
    }
    try (JarFile jar = new JarFile(command.classPath())) {
      Attributes manifest = jar.getManifest().getMainAttributes();
      return new JavaApplication(
          PartitionedClassPath.parseManifest(
              new File(jar.getName()), manifest.getValue("Class-Path")),
          manifest.getValue("Main-Class"),
          rest.subList(2, rest.size()));
    }
  }
}
