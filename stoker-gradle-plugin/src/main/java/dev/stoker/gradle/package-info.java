/** The Gradle plugin. */
package dev.stoker.gradle;
