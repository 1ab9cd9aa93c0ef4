/** Converts Spark's internal rows, variants and RDD elements to normalized values. */
package dev.stoker.compare.codec;
