package dev.stoker.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Enforces the layout in docs/architecture.md. It lives in the module that is built last. */
class LayoutTest {
  private static final String VIOLATIONS = "dev.stoker.cli.violation..";
  private static JavaClasses all;

  @BeforeAll
  static void importAllModules() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    all =
        new ClassFileImporter()
            .importPaths(
                Stream.of(
                        "core", "report", "agent", "spark", "compare", "triage", "scan", "doctor",
                        "junit", "cli")
                    .map(module -> Path.of("..", "stoker-" + module, "target", "classes"))
                    .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "core, ''",
    "bridge, ''",
    "compare, ''",
    "report, core",
    "triage, core",
    "scan, core",
    "doctor, core scan",
    "agent, core bridge",
    "spark, core report bridge",
    "junit, spark compare",
    "cli, core report triage scan doctor"
  })
  void aModuleUsesOnlyTheListedModules(String part, String allowed) {
    String[] others =
        Stream.of("core bridge compare report triage scan doctor agent spark junit cli".split(" "))
            .filter(other -> !other.equals(part) && !allowed.contains(other))
            .map(LayoutTest::toPackagePattern)
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(toPackagePattern(part))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(others)
        .check(all);
  }

  @ParameterizedTest
  @CsvSource({
    "scan.syntax, ''",
    "scan.ir, syntax",
    "scan.resolve, syntax ir",
    "scan.dataflow, syntax ir",
    "scan.rules, syntax ir dataflow",
    "compare.support, ''",
    "compare.value, ''",
    "compare.options, support value",
    "compare.codec, support value options",
    "compare.diff, value options",
    "compare.testdata, support value options",
    "compare.engine, support value options codec diff",
    "triage.input, ''",
    "triage.signature, input",
    "triage.model, input signature",
    "triage.parser, input signature model",
    "triage.analysis, input signature model",
    "doctor.model, ''",
    "doctor.buildtool, model",
    "doctor.check, model",
    "spark.compat, ''",
    "spark.lineage, run compat",
    "spark.crash, run compat track memory debug"
  })
  void aPackageUsesOnlyTheListedPackagesOfItsModule(String name, String allowed) {
    String module = name.substring(0, name.indexOf('.'));
    String[] allowedPackages =
        Stream.concat(
                Stream.of(name), Stream.of(allowed.split(" ")).map(part -> module + "." + part))
            .map(part -> "dev.stoker." + part)
            .filter(part -> !part.endsWith("."))
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(toPackagePattern(name))
        .should()
        .dependOnClassesThat(
            resideInAPackage(toPackagePattern(module))
                .and(resideOutsideOfPackages(allowedPackages)))
        .check(all);
  }

  @Test
  void packagesHaveNoCycles() {
    assertHoldsAndCanFail(LayoutRules.forbidPackageCycles(), "Cycle detected");
  }

  @Test
  void reflectionIntoSparkIsConfinedToCompat() {
    // The two named classes load Stoker's own agent and a task's classes, and access no member.
    var exemptClasses =
        resideInAnyPackage("..spark.compat..", "..compare.support..")
            .or(simpleName("DynamicAgentLoader"))
            .or(simpleName("RegisteredClass"));
    var driverClasses =
        resideInAnyPackage(
            "dev.stoker", toPackagePattern("spark"), toPackagePattern("compare"), VIOLATIONS);
    assertHoldsAndCanFail(
        LayoutRules.forbidReflection(driverClasses.and(not(exemptClasses))), "getDeclaredField");
  }

  @Test
  void onlyTheRuntimeHoldsMutableStaticState() {
    var driverClasses = resideInAnyPackage("dev.stoker", toPackagePattern("spark"), VIOLATIONS);
    ArchRule rule =
        LayoutRules.forbidMutableStaticState(driverClasses.and(not(simpleName("StokerRuntime"))));
    assertHoldsAndCanFail(rule, "callCount is not final", "has a mutable static container");
  }

  private static void assertHoldsAndCanFail(ArchRule rule, String... expectedViolations) {
    rule.check(all);
    JavaClasses violations = new ClassFileImporter().importPackages("dev.stoker.cli.violation");
    assertThatThrownBy(() -> rule.check(violations)).hasMessageContainingAll(expectedViolations);
  }

  @Test
  void onlyDriverModulesDependOnSpark() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "dev.stoker",
            toPackagePattern("spark"),
            toPackagePattern("compare"),
            toPackagePattern("junit"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..", "org.junit..", "org.scalatest..")
        .check(all);
  }

  @Test
  void theBridgeNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage(toPackagePattern("bridge"))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("java..", "org.jspecify..", toPackagePattern("bridge"))
        .check(all);
  }

  @Test
  void theGuardsWorkWithoutTheAgent() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.stoker", "..spark.plan..", "..spark.broadcast..", "..spark.checkpoint..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(toPackagePattern("bridge"), "..spark.track..", "..spark.attach..")
        .check(all);
  }

  private static String toPackagePattern(String part) {
    return "dev.stoker." + part + "..";
  }
}
