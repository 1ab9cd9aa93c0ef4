package dev.stoker.doctor.buildtool;

import dev.stoker.core.BuildTool;
import dev.stoker.core.Bytes;
import dev.stoker.core.UsageException;
import dev.stoker.core.memory.HeapSizeDecision;
import dev.stoker.doctor.model.FixFormatter;
import dev.stoker.doctor.model.HeapSetting;
import dev.stoker.doctor.model.HostEnvironment;
import dev.stoker.doctor.model.JvmParallelism;
import dev.stoker.doctor.model.LibraryDependency;
import dev.stoker.doctor.model.ProjectFileReader;
import dev.stoker.doctor.model.TestJvmConfig;
import dev.stoker.doctor.model.TextSpan;
import dev.stoker.doctor.model.VariableExpandedText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Maven build that runs tests with Surefire or the ScalaTest plugin. */
final class MavenBuild implements BuildDefinition {
  private static final Pattern COUNT = Pattern.compile("(\\d{1,4}(?:\\.\\d+)?)(C?)");

  private final HostEnvironment host;
  private final ToolArguments arguments;
  private final List<TextSpan> mavenJvmOptions = new ArrayList<>();
  private final List<MavenModule> leafModules = new ArrayList<>();

  MavenBuild(ProjectFileReader project, ToolArguments commandArguments, HostEnvironment host) {
    this.host = host;
    this.arguments =
        ToolArguments.tokenize(project.readFiles(".mvn/maven.config"))
            .withAppendedArguments(commandArguments);
    mavenJvmOptions.addAll(project.readFiles(".mvn/jvm.config"));
    mavenJvmOptions.addAll(host.readEnvironmentVariables("MAVEN_OPTS"));
    String rootPom =
        arguments.findValues("-f", "--file").stream()
            .map(TextSpan::getText)
            .filter(name -> project.directory().resolve(name).toFile().exists())
            .findFirst()
            .orElse("pom.xml");
    collectLeafModules(
        project, MavenModule.resolvePomPath(project.directory().resolve(rootPom)), new HashSet<>());
    if (leafModules.isEmpty()) {
      throw new UsageException("There is no pom.xml in " + project.directory() + ".");
    }
  }

  private void collectLeafModules(ProjectFileReader project, Path pomPath, Set<Path> visitedPaths) {
    Optional<TextSpan> pomText =
        visitedPaths.add(pomPath) ? project.readFile(pomPath) : Optional.empty();
    if (pomText.isPresent()) {
      MavenModule module = new MavenModule(project, pomPath, pomText.get(), arguments, host);
      int previousCount = leafModules.size();
      module.listChildPomPaths().forEach(child -> collectLeafModules(project, child, visitedPaths));
      if (leafModules.size() == previousCount) {
        leafModules.add(module);
      }
    }
  }

  @Override
  public List<List<LibraryDependency>> findDependenciesPerModule() {
    return leafModules.stream().map(MavenModule::resolveDependencies).toList();
  }

  /** Covers the modules that declare Spark, or all modules if Spark is only transitive. */
  @Override
  public List<TestJvmConfig> findTestJvmConfigs() {
    List<MavenModule> sparkModules =
        leafModules.stream()
            .filter(
                module ->
                    module.resolveDependencies().stream()
                        .anyMatch(LibraryDependency::isSparkModule))
            .toList();
    return (sparkModules.isEmpty() ? leafModules : sparkModules)
        .stream().map(this::readTestJvmConfig).toList();
  }

  private TestJvmConfig readTestJvmConfig(MavenModule module) {
    Optional<VariableExpandedText> forkCount =
        module.findTestPluginParameter("forkCount").map(module.properties::expandReferences);
    boolean forked =
        module.usesScalaTest()
            ? module
                .findTestPluginParameter("forkMode")
                .filter(mode -> mode.getText().contains("never"))
                .isEmpty()
            : forkCount.filter(count -> count.text().equals("0")).isEmpty();
    List<TextSpan> argLine = module.findTestPluginParameter("argLine").stream().toList();
    List<TextSpan> effectiveOptions = host.collectJvmOptions(forked ? argLine : mavenJvmOptions);
    return new TestJvmConfig(
        module.pom.startTag(),
        forked,
        forked
            ? computeParallelism(module.usesScalaTest() ? Optional.empty() : forkCount)
            : JvmParallelism.SINGLE_JVM,
        HeapSetting.findInJvmOptions(effectiveOptions, module.properties, host),
        HeapSizeDecision.getDefaultHeapBytes(host.memoryLimit(), BuildTool.MAVEN),
        HeapSetting.findInJvmOptions(
            forked ? listOptionsIgnoredByForks(module) : argLine, module.properties, host),
        bytes -> {
          String flag = "-Xmx" + Bytes.formatForJvm(bytes);
          return forked
              ? formatArgLineFix(module, flag)
              : FixFormatter.formatAppendToFileFix(".mvn/jvm.config", flag);
        });
  }

  /**
   * Returns Maven's JVM options, and the argLine property, which plugin configuration overrides.
   */
  private List<TextSpan> listOptionsIgnoredByForks(MavenModule module) {
    List<TextSpan> options = new ArrayList<>(mavenJvmOptions);
    module.properties.get("argLine").ifPresent(options::add);
    return options;
  }

  private JvmParallelism computeParallelism(Optional<VariableExpandedText> forkCount) {
    int forksPerModule = forkCount.map(value -> parseCountOrCoreMultiple(value.text())).orElse(1);
    Optional<TextSpan> threadCount = arguments.findLastValue("-T", "--threads");
    int concurrentModules =
        Math.min(
            leafModules.size(),
            threadCount.map(value -> parseCountOrCoreMultiple(value.getText())).orElse(1));
    return new JvmParallelism(
        forksPerModule * concurrentModules,
        reducedCount -> {
          List<String> fixes = new ArrayList<>();
          if (concurrentModules > 1) {
            threadCount.ifPresent(span -> fixes.add(FixFormatter.formatReplacement(span, "1")));
          }
          if (forksPerModule > reducedCount) {
            forkCount
                .flatMap(value -> value.findSourceSpanOfSubstring(value.text()))
                .ifPresent(
                    span -> fixes.add(FixFormatter.formatReplacement(span, "" + reducedCount)));
          }
          return String.join("\n", fixes);
        });
  }

  /** Parses a number, or a multiple of the core count such as {@code 1.5C}. */
  private int parseCountOrCoreMultiple(String text) {
    Matcher count = COUNT.matcher(text);
    if (!count.matches()) {
      return 1;
    }
    int multiplier = count.group(2).isEmpty() ? 1 : host.coreCount();
    return Math.max(1, (int) (Double.parseDouble(count.group(1)) * multiplier));
  }

  /** Adds a missing argLine as a property, since plugin configuration would override JaCoCo's. */
  private static String formatArgLineFix(MavenModule module, String flag) {
    Optional<XmlElement> argLine =
        module
            .findTestPluginParameterElement("argLine")
            .or(
                () ->
                    module.findElementsInAllModels("properties/argLine").stream()
                        .reduce((earlier, later) -> later));
    if (argLine.isPresent()) {
      return formatPrependToElementFix(
          argLine.get(), flag + (argLine.get().content().getText().isBlank() ? "" : " "));
    }
    String property = "<argLine>" + flag + "</argLine>";
    Optional<XmlElement> properties = module.pom.findFirst("properties");
    if (properties.isPresent()) {
      return formatPrependToElementFix(properties.get(), "\n" + property);
    }
    TextSpan content = module.pom.content();
    return FixFormatter.formatInsertion(
        content.withRange(content.end(), content.end()),
        "<properties>" + property + "</properties>\n",
        "before </project>");
  }

  /** Returns the fix that inserts {@code text} at the start of the element's content. */
  private static String formatPrependToElementFix(XmlElement element, String text) {
    TextSpan tag = element.startTag();
    return tag.getText().endsWith("/>")
        ? FixFormatter.formatReplacement(
            tag.withRange(tag.end() - 2, tag.end()), ">" + text + "</" + element.name() + ">")
        : FixFormatter.formatInsertion(
            tag.withRange(tag.end(), tag.end()), text, "after <" + element.name() + ">");
  }
}
