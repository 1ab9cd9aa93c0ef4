package dev.stoker.doctor.buildtool;

import dev.stoker.doctor.model.BuildVariables;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.LibraryDependency;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.VariableExpandedText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One {@code pom.xml}, merged with its active profiles and with the parent POMs on disk. */
final class MavenModule {
  private static final Pattern JDK_RANGE =
      Pattern.compile("([\\[(])(?:1\\.)?(\\d{0,3})[^,]*,\\s*(?:1\\.)?(\\d{0,3}).*");

  final XmlElement pom;
  final BuildVariables properties = new BuildVariables();

  private final ProjectFileReader project;
  private final Path pomPath;
  private final HostEnvironment host;
  private final List<String> requestedProfiles;
  private final BuildVariables userProperties = new BuildVariables();

  /** The {@code project} and active {@code profile} elements, lowest precedence first. */
  private final List<XmlElement> models = new ArrayList<>();

  MavenModule(
      ProjectFileReader project,
      Path pomPath,
      TextSpan pomText,
      ToolArguments arguments,
      HostEnvironment host) {
    this.project = project;
    this.pomPath = pomPath;
    this.host = host;
    this.pom = XmlElement.parse(pomText);
    this.requestedProfiles =
        arguments.findValues("-P", "--activate-profiles").stream()
            .flatMap(ids -> Stream.of(ids.getText().split(",")))
            .toList();
    addCommandLineProperties(userProperties, arguments);
    collectParentPomModels(pom, pomPath, new HashSet<>());
    for (XmlElement element : findElementsInAllModels("properties")) {
      element.children().forEach(property -> properties.put(property.name(), property.content()));
    }
    addCommandLineProperties(properties, arguments);
  }

  private static void addCommandLineProperties(BuildVariables target, ToolArguments arguments) {
    for (TextSpan definition : arguments.findValues("-D", "--define")) {
      String name = definition.getText().split("=", 2)[0];
      int valueStart = Math.min(definition.end(), definition.start() + name.length() + 1);
      target.put(name, definition.withRange(valueStart, definition.end()));
    }
  }

  private void collectParentPomModels(XmlElement child, Path childPath, Set<Path> visitedPaths) {
    String relativePath =
        child.findFirst("parent/relativePath").isPresent()
            ? child.getText("parent/relativePath")
            : "..";
    if (child.findFirst("parent").isPresent()
        && !relativePath.isEmpty()
        && visitedPaths.add(childPath)) {
      Path parentPath = resolvePomPath(childPath.resolveSibling(relativePath));
      project
          .readFile(parentPath)
          .map(XmlElement::parse)
          .filter(parent -> parent.getText("artifactId").equals(child.getText("parent/artifactId")))
          .ifPresent(parent -> collectParentPomModels(parent, parentPath, visitedPaths));
    }
    models.addAll(listModelAndActiveProfiles(child));
  }

  static Path resolvePomPath(Path fileOrDirectory) {
    return (Files.isDirectory(fileOrDirectory)
            ? fileOrDirectory.resolve("pom.xml")
            : fileOrDirectory)
        .normalize();
  }

  private List<XmlElement> listModelAndActiveProfiles(XmlElement model) {
    List<XmlElement> candidates =
        model.findAll("profiles/profile").stream()
            .filter(profile -> !requestedProfiles.contains("!" + profile.getText("id")))
            .filter(profile -> !requestedProfiles.contains("-" + profile.getText("id")))
            .toList();
    List<XmlElement> activeProfiles = candidates.stream().filter(this::isProfileActivated).toList();
    if (activeProfiles.isEmpty()) {
      activeProfiles =
          candidates.stream()
              .filter(profile -> profile.getText("activation/activeByDefault").equals("true"))
              .toList();
    }
    return Stream.concat(Stream.of(model), activeProfiles.stream()).toList();
  }

  private boolean isProfileActivated(XmlElement profile) {
    String jdk = profile.getText("activation/jdk");
    String property = profile.getText("activation/property/name");
    return requestedProfiles.contains(profile.getText("id"))
        || (!(jdk + property).isEmpty()
            && (jdk.isEmpty() || matchesJdkActivation(jdk))
            && (property.isEmpty()
                || matchesPropertyActivation(
                    property, profile.getText("activation/property/value"))));
  }

  private boolean matchesJdkActivation(String condition) {
    Matcher range = JDK_RANGE.matcher(condition);
    if (!range.matches()) {
      return condition.startsWith("!")
          != (host.javaVersion() + ".").startsWith(condition.replace("!", ""));
    }
    // A full version such as 17.0.15 is greater than a bound of 17, inclusive or exclusive.
    return (range.group(2).isEmpty() || host.javaVersion() >= Integer.parseInt(range.group(2)))
        && (range.group(3).isEmpty() || host.javaVersion() < Integer.parseInt(range.group(3)));
  }

  /** A leading {@code !} negates either condition. */
  private boolean matchesPropertyActivation(String nameCondition, String valueCondition) {
    String name = nameCondition.replace("!", "");
    List<TextSpan> actualValues =
        name.startsWith("env.")
            ? host.readEnvironmentVariables(name.substring("env.".length()))
            : userProperties.get(name).stream().toList();
    if (valueCondition.isEmpty()) {
      return nameCondition.startsWith("!") == actualValues.isEmpty();
    }
    String expectedValue = valueCondition.replace("!", "");
    return valueCondition.startsWith("!")
        != actualValues.stream().anyMatch(value -> value.getText().equals(expectedValue));
  }

  /** Returns the elements at {@code path} in all models, lowest precedence first. */
  List<XmlElement> findElementsInAllModels(String path) {
    return models.stream().flatMap(model -> model.findAll(path).stream()).toList();
  }

  List<Path> listChildPomPaths() {
    return listModelAndActiveProfiles(pom).stream()
        .flatMap(model -> model.findAll("modules/module").stream())
        .map(module -> resolvePomPath(pomPath.resolveSibling(module.content().getText().strip())))
        .toList();
  }

  /** Returns whether the test plugin is ScalaTest's instead of Surefire. */
  boolean usesScalaTest() {
    return findElementsInAllModels("build/plugins/plugin").stream()
        .anyMatch(plugin -> plugin.getText("artifactId").equals("scalatest-maven-plugin"));
  }

  /** Returns the element that sets {@code parameter} in the test plugin's configuration. */
  Optional<XmlElement> findTestPluginParameterElement(String parameter) {
    String artifactId = usesScalaTest() ? "scalatest-maven-plugin" : "maven-surefire-plugin";
    List<XmlElement> plugins =
        Stream.of("build/pluginManagement/plugins/plugin", "build/plugins/plugin")
            .flatMap(path -> findElementsInAllModels(path).stream())
            .filter(plugin -> plugin.getText("artifactId").equals(artifactId))
            .toList();
    return Stream.of("configuration/", "executions/execution/configuration/")
        .flatMap(
            path -> plugins.stream().flatMap(plugin -> plugin.findAll(path + parameter).stream()))
        .reduce((earlier, later) -> later);
  }

  /** Returns a test plugin parameter. Plugin configuration overrides a property of that name. */
  Optional<TextSpan> findTestPluginParameter(String name) {
    return findTestPluginParameterElement(name)
        .map(XmlElement::content)
        .or(() -> properties.get(name));
  }

  /** Returns the declared dependencies, with missing versions from {@code dependencyManagement}. */
  List<LibraryDependency> resolveDependencies() {
    List<LibraryDependency> managedDependencies =
        readDependencies("dependencyManagement/dependencies/dependency");
    List<LibraryDependency> dependencies = new ArrayList<>();
    for (LibraryDependency declared : readDependencies("dependencies/dependency")) {
      Optional<VariableExpandedText> managedVersion =
          managedDependencies.stream()
              .filter(managed -> managed.artifact().text().equals(declared.artifact().text()))
              .flatMap(managed -> managed.version().stream())
              .reduce((earlier, later) -> later);
      dependencies.add(
          new LibraryDependency(
              declared.group(), declared.artifact(), declared.version().or(() -> managedVersion)));
    }
    return dependencies;
  }

  private List<LibraryDependency> readDependencies(String path) {
    List<LibraryDependency> dependencies = new ArrayList<>();
    for (XmlElement element : findElementsInAllModels(path)) {
      Optional<VariableExpandedText> version = findExpandedChildText(element, "version");
      findExpandedChildText(element, "artifactId")
          .ifPresent(
              artifact ->
                  dependencies.add(
                      new LibraryDependency(element.getText("groupId"), artifact, version)));
    }
    return dependencies;
  }

  private Optional<VariableExpandedText> findExpandedChildText(
      XmlElement parent, String childName) {
    return parent.findFirst(childName).map(child -> properties.expandReferences(child.content()));
  }
}
