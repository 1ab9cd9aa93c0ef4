package dev.stoker.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Omits this class's or test's findings of one kind from the report, which shows the reason
 * instead.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Repeatable(AllowFinding.List.class)
@ExtendWith(SparkExtension.class)
public @interface AllowFinding {
  /** The finding kind, such as {@code cache-leak}. */
  String kind();

  String reason();

  /** The container of repeated annotations. */
  @Documented
  @Inherited
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.TYPE, ElementType.METHOD})
  @ExtendWith(SparkExtension.class)
  @interface List {
    AllowFinding[] value();
  }
}
