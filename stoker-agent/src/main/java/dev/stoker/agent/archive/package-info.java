/**
 * The fast paths {@code archive} and {@code preload}: class-data archives of a suite's libraries.
 */
package dev.stoker.agent.archive;
