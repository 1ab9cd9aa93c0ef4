package dev.stoker.spark.run;

import dev.stoker.core.Setting;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The settings that must be on for a feature's hooks to run; they are read at each call. Declare it
 * on the feature's class, or on one hook to override that. The default is {@link Setting#ENABLED}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface EnabledBy {
  Setting[] value();
}
