package dev.stoker.compare.diff;

/**
 * The result of a comparison whose two sides are not equal.
 *
 * @param message the formatted diff
 * @param actual the actual side as text, for an IDE's comparison window
 * @param expected the expected side in the same format
 */
public record Difference(String message, String actual, String expected) {}
