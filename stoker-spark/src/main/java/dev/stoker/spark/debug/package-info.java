/** Supports debug mode and test timeouts. */
package dev.stoker.spark.debug;
