package dev.stoker.bridge;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a {@link Hook}, or all hooks of a class, that must run even when its feature is switched
 * off or disabled, because it reads or releases what the feature has already created. Its own
 * failure still disables the feature's other hooks.
 */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface AlwaysEnabled {}
