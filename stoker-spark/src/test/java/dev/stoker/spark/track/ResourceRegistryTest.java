package dev.stoker.spark.track;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.stoker.bridge.Scope;
import dev.stoker.bridge.Scopes;
import dev.stoker.core.Finding;
import dev.stoker.spark.run.CallStack;
import dev.stoker.spark.run.StokerRuntime;
import dev.stoker.spark.run.TestRun;
import dev.stoker.spark.run.TestRunExtension;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Registers real Spark resources the way the hooks do. */
@Tag("spark")
class ResourceRegistryTest {
  private static SparkSession spark;

  @RegisterExtension final TestRunExtension testRun = new TestRunExtension();
  private Scope suite;
  private Scope test;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder().master("local[1]").config("spark.ui.enabled", "false").getOrCreate();
    spark.sparkContext().setLogLevel("ERROR");
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @BeforeEach
  void openScopes() {
    TestRun.get().setContext(spark.sparkContext());
    suite = Scopes.open("suite", false, null);
    test = Scopes.open("test", true, suite);
  }

  @AfterEach
  void closeScopes() {
    Scopes.close(test);
    Scopes.close(suite);
  }

  @Test
  void aLeakedCacheIsReportedAndStaysCachedInTheSuitesOwnSession() throws IOException {
    JavaRDD<Integer> rdd = createTrackedCache();

    ScopeCleaner.reportAndReleaseLeakedResources(test);

    assertThat(testRun.readFindings())
        .extracting(Finding::kind, Finding::test)
        .containsExactly(tuple("cache-leak", "test"));
    Finding leak = testRun.readFindings().get(0);
    assertThat(leak.bytes()).isPositive();
    assertThat(leak.location().file()).endsWith("ResourceRegistryTest.java");
    assertThat(rdd.getStorageLevel().useMemory()).isTrue();
  }

  @Test
  void aManagedScopeReleasesItsOwnCachesButNotItsParents() throws IOException {
    Scopes.suspend(test);
    JavaRDD<Integer> suiteRdd = createTrackedCache();
    test = Scopes.open("test", true, suite);
    JavaRDD<Integer> testRdd = createTrackedCache();
    ScopeCleaner.markAsUsingManagedSession(suite);

    ScopeCleaner.reportAndReleaseLeakedResources(test);

    assertThat(testRdd.getStorageLevel().useMemory()).isFalse();
    assertThat(suiteRdd.getStorageLevel().useMemory()).isTrue();
    assertThat(testRun.readFindings()).extracting(Finding::test).containsExactly("test");
    assertThat(getRegistry().getLiveCachesOfOpenScopes())
        .extracting(ResourceRegistry.Registration::owner)
        .containsExactly(suite);
  }

  @Test
  void anUnpersistedCacheIsNotALeak() throws IOException {
    createTrackedCache().unpersist(true);

    assertThat(getRegistry().getLiveCachesOfOpenScopes()).isEmpty();
    ScopeCleaner.reportAndReleaseLeakedResources(test);
    assertThat(testRun.readFindings()).isEmpty();
  }

  @Test
  void theFirstRegistrationOfAKeyWinsAndScopesAreReleasedNewestFirst() {
    TrackedResource first = register(spark, "first");
    TrackedResource second = register(spark, "second");

    assertThat(register(spark, "first")).isSameAs(first);
    assertThat(getRegistry().removeScope(test))
        .extracting(ResourceRegistry.Registration::resource)
        .containsExactly(second, first);
    assertThat(getRegistry().removeScope(test)).isEmpty();
  }

  @Test
  void containersAreComparedByIdentity() {
    assertThat(register(new ArrayList<>(), "name"))
        .isNotSameAs(register(new ArrayList<>(), "name"));
  }

  @Test
  void untrackedChangesAreNotRegistered() {
    ScopeCleaner.runUntracked(this::createTrackedCache);

    assertThat(getRegistry().removeScope(test)).isEmpty();
    assertThat(register(spark, "tracked again")).isNotNull();
  }

  @Test
  void anRddOfAFixtureDoesNotBelongToTheTestThatSetTheFixtureUp() {
    Scope fixture = Scopes.open("fixture", false, test);
    JavaRDD<Integer> fixtureRdd = createRdd();
    getRegistry().recordRddCreation(fixtureRdd.id());
    Scopes.suspend(fixture);
    JavaRDD<Integer> testRdd = createRdd();
    getRegistry().recordRddCreation(testRdd.id());

    assertThat(getRegistry().isCreatedInCurrentScope(fixtureRdd.rdd())).isFalse();
    assertThat(getRegistry().isCreatedInCurrentScope(testRdd.rdd())).isTrue();
  }

  @Test
  void aNewContextStartsWithAnEmptyRegistry() {
    createTrackedCache();
    assertThat(getRegistry().getLiveCachesOfOpenScopes()).hasSize(1);

    StokerRuntime.resetContextState();

    assertThat(getRegistry().getLiveCachesOfOpenScopes()).isEmpty();
  }

  private static ResourceRegistry getRegistry() {
    return ResourceRegistry.getInstance();
  }

  private static TrackedResource register(Object container, String name) {
    return getRegistry()
        .register(
            new ResourceRegistry.Key(container, name),
            new CallStack(),
            () -> TrackedResource.of(name, () -> true, () -> true));
  }

  private static JavaRDD<Integer> createRdd() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(List.of(1, 2, 3));
  }

  private JavaRDD<Integer> createTrackedCache() {
    JavaRDD<Integer> rdd = createRdd().cache();
    assertThat(rdd.count()).isEqualTo(3);
    getRegistry()
        .register(
            new ResourceRegistry.Key(rdd, ""),
            new CallStack(),
            () -> new CacheTrackingHooks.RddCache(spark.sparkContext(), rdd.id()));
    return rdd;
  }
}
