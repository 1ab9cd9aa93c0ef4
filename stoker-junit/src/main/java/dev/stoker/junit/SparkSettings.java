package dev.stoker.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Spark settings for a class or test under {@link SparkTest}. A static setting restarts the
 * context.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(SparkExtension.class)
public @interface SparkSettings {
  /** The settings, each as {@code key=value}. */
  String[] value();
}
