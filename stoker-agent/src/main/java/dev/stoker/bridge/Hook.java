package dev.stoker.bridge;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a static {@code void name(Call)} method before or after methods of another class. The build
 * indexes every such method, and fails on one that the agent could not apply.
 *
 * <p>The hooks of one class are one feature, unless the class is {@link PartOfFeature} another. If
 * a hook throws or matches no method, the agent disables all hooks of its feature that are not
 * {@link AlwaysEnabled} and logs why, and the patched methods run as on stock.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Hook {
  /** The classes to patch; list each name that a supported version uses. */
  String[] type();

  /** Methods to run before. A constructor is {@code <init>}, and has no target yet. */
  String[] before() default {};

  /** Methods to run after, whether they return or throw; a constructor only if it returns. */
  String[] after() default {};

  /** Selects the overloads whose descriptor matches this regular expression. */
  String descriptor() default ".*";

  /** Whether the feature stays enabled if this hook matches no method. */
  boolean optional() default false;
}
