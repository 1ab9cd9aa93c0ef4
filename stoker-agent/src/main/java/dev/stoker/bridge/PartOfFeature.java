package dev.stoker.bridge;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds this class's {@link Hook} methods to the feature of another class. They follow that class's
 * settings, and are verified and disabled together with its hooks.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface PartOfFeature {
  /** A class that declares hooks and is not itself part of another feature. */
  Class<?> value();
}
