package dev.stoker.junit;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import dev.stoker.spark.run.StandaloneRun;
import dev.stoker.spark.session.SparkScope;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Forwards JUnit's lifecycle to {@link SparkScope}, and resolves session parameters. */
final class SparkExtension
    implements BeforeAllCallback,
        BeforeEachCallback,
        BeforeTestExecutionCallback,
        AfterTestExecutionCallback,
        ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(SparkExtension.class);

  @Override
  public void beforeAll(ExtensionContext context) {
    ScopeAnnotationApplier.rejectAnnotationsOnNonTestMethods(context.getRequiredTestClass());
    context.getRoot().getStore(NAMESPACE).put(FailOnCheck.class, new FailOnCheck());
    getOrEnterScope(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    getOrEnterScope(context).activate();
  }

  @Override
  public void beforeTestExecution(ExtensionContext context) {
    SparkScope test = getOrEnterScope(context);
    if (test.hasBudget() && isAnnotated(context.getElement(), TestFactory.class)) {
      throw new ExtensionConfigurationException("@SparkBudget cannot measure a @TestFactory.");
    }
    test.startMeasuringBudgetUsage();
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    if (context.getExecutionException().isEmpty()) {
      getOrEnterScope(context).checkBudget();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return isSessionType(type) || type == JavaSparkContext.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    SparkScope scope = getOrEnterScope(context);
    if (parameter.getDeclaringExecutable() instanceof Constructor && SparkScope.isInTest()) {
      // JUnit passes the class's context, though the instance is for one test.
      scope = SparkScope.enter("", true, scope, isParallelExecutionEnabled(context));
    }
    SparkSession session = scope.getSession();
    return isSessionType(parameter.getParameter().getType())
        ? session
        : JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  /** Also accepts Spark 4's classic subclass. */
  private static boolean isSessionType(Class<?> type) {
    return SparkSession.class.isAssignableFrom(type);
  }

  private static SparkScope getOrEnterScope(ExtensionContext context) {
    StoredScope stored = context.getStore(NAMESPACE).get(context.getUniqueId(), StoredScope.class);
    if (stored != null) {
      return stored.scope();
    } else if (!isAnnotatedInHierarchy(context, SparkTest.class)) {
      throw new ExtensionConfigurationException(
          "Stoker's annotations take @SparkTest on "
              + context.getRequiredTestClass().getSimpleName()
              + ".");
    }
    boolean isTest = context.getTestMethod().isPresent();
    String name =
        context.getRequiredTestClass().getName()
            + context.getTestMethod().map(method -> "." + method.getName()).orElse("");
    SparkScope parent = findParentScope(context);
    boolean parallel = isParallelExecutionEnabled(context);
    boolean isConcurrent =
        parallel && (parent == null || context.getExecutionMode() == ExecutionMode.CONCURRENT);
    // Without tracking nothing is cleaned up, so the scope gets a disposable session.
    SparkScope scope =
        SparkScope.enter(
            name, isTest, parent, isConcurrent || !SparkScope.isContextTrackedByAgent());
    context.getStore(NAMESPACE).put(context.getUniqueId(), new StoredScope(scope));
    ScopeAnnotationApplier.applyAnnotations(context.getElement().orElseThrow(), scope);
    if (parallel && !scope.getStaticSettings().isEmpty()) {
      // Waiting for the other tests could block a worker thread that one of them needs.
      throw new ExtensionConfigurationException(
          scope.getStaticSettings().keySet().stream().sorted().findFirst().orElseThrow()
              + " takes a new context, so in parallel mode its class must be @Isolated.");
    }
    return scope;
  }

  private static @Nullable SparkScope findParentScope(ExtensionContext context) {
    for (var parent = context.getParent(); parent.isPresent(); parent = parent.get().getParent()) {
      StoredScope stored =
          context.getStore(NAMESPACE).get(parent.get().getUniqueId(), StoredScope.class);
      if (stored != null) {
        return stored.scope();
      }
    }
    return null;
  }

  private static boolean isParallelExecutionEnabled(ExtensionContext context) {
    Optional<String> enabled =
        context.getConfigurationParameter("junit.jupiter.execution.parallel.enabled");
    return Boolean.parseBoolean(enabled.orElse("").strip())
        && !isAnnotatedInHierarchy(context, Isolated.class);
  }

  private static boolean isAnnotatedInHierarchy(
      ExtensionContext context, Class<? extends Annotation> type) {
    return isAnnotated(context.getElement(), type)
        || context.getParent().filter(parent -> isAnnotatedInHierarchy(parent, type)).isPresent();
  }

  // JUnit closes a CloseableResource up to 5.12, and an AutoCloseable since.

  @SuppressWarnings("deprecation")
  private record StoredScope(SparkScope scope)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      scope.close();
    }
  }

  @SuppressWarnings("deprecation")
  private static final class FailOnCheck
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() throws IOException {
      if (StandaloneRun.hasFailingFinding()) {
        throw new AssertionError("Stoker has a finding that spark.stoker.failOn names.");
      }
    }
  }
}
