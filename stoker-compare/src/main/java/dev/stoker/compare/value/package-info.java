/**
 * Normalized values, their equality, and the matching of actual values with expected values.
 *
 * <p>Rows, variants and RDD elements are all compared in one normalized form. A normalized value is
 * null, a {@code Boolean}, {@code Long}, {@code Float}, {@code Double} or {@code BigDecimal}, or
 * one of this package's {@code *Value} records. Compare two of them with {@code ValueEquivalence},
 * never with {@code equals}.
 */
package dev.stoker.compare.value;
