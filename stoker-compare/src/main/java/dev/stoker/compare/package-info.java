/**
 * The entry points that the JUnit and Python assertions call: comparisons, test data and streams.
 * They report invalid input as {@code BadInputException}.
 */
package dev.stoker.compare;
