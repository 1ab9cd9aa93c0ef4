/** The Maven plugin. */
package dev.stoker.maven;
