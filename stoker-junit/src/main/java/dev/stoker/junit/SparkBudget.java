package dev.stoker.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/** Fails a test whose body exceeds any of these limits. On a class, it applies to each test. */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(SparkExtension.class)
public @interface SparkBudget {
  long UNLIMITED = Long.MAX_VALUE;

  /** The number of caches that the body created and did not unpersist. */
  long leakedCaches() default UNLIMITED;

  /** The total size of the data that the body cached, including unpersisted data. */
  long cachedBytes() default UNLIMITED;

  /** The number of nodes in the body's largest analyzed plan. */
  long planSize() default UNLIMITED;

  long jobs() default UNLIMITED;

  long shuffles() default UNLIMITED;
}
