package dev.stoker.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.AnnotationSupport.findRepeatableAnnotations;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import dev.stoker.spark.session.SparkScope;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Applies Stoker's annotations to a {@link SparkScope}. */
final class ScopeAnnotationApplier {
  private ScopeAnnotationApplier() {}

  static void applyAnnotations(AnnotatedElement element, SparkScope scope) {
    if (element instanceof Class<?> type && type.getSuperclass() != null) {
      // A subclass adds to the settings of its base class.
      applyAnnotations(type.getSuperclass(), scope);
    }
    findAnnotation(element, SparkSettings.class)
        .ifPresent(annotation -> applySettings(annotation, scope));
    findAnnotation(element, SparkBudget.class)
        .ifPresent(annotation -> applyBudget(annotation, scope));
    findRepeatableAnnotations(element, AllowFinding.class)
        .forEach(annotation -> scope.allow(annotation.kind(), annotation.reason()));
  }

  /** Rejects an annotation on a set-up or helper method, where it would have no effect. */
  static void rejectAnnotationsOnNonTestMethods(Class<?> testClass) {
    for (Method method :
        ReflectionSupport.findMethods(
            testClass,
            candidate -> !isAnnotated(candidate, Testable.class),
            HierarchyTraversalMode.TOP_DOWN)) {
      for (var type :
          List.of(
              SparkSettings.class,
              SparkBudget.class,
              AllowFinding.class,
              AllowFinding.List.class)) {
        if (isAnnotated(method, type)) {
          throw new ExtensionConfigurationException(
              "@%s goes on a test or its class, and %s() is no test."
                  .formatted(
                      type.getSimpleName().replace("List", "AllowFinding"), method.getName()));
        }
      }
    }
  }

  private static void applySettings(SparkSettings settings, SparkScope scope) {
    for (String entry : settings.value()) {
      String[] keyAndValue = entry.split("=", 2);
      if (keyAndValue.length < 2 || keyAndValue[0].isBlank()) {
        throw new ExtensionConfigurationException(
            "@SparkSettings takes \"key=value\", not \"" + entry + "\".");
      }
      scope.set(keyAndValue[0].strip(), keyAndValue[1].strip());
    }
  }

  private static void applyBudget(SparkBudget budget, SparkScope scope) {
    scope.setBudget(
        budget.leakedCaches(),
        budget.cachedBytes(),
        budget.planSize(),
        budget.jobs(),
        budget.shuffles());
  }
}
