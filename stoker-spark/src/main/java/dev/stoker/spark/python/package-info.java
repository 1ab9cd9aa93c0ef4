/**
 * Every entry point that the pytest plugin calls in the driver JVM. {@link
 * dev.stoker.spark.python.Request} defines the protocol.
 */
package dev.stoker.spark.python;
