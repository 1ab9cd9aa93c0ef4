/** Confines a fatal error to the test that caused it, and reports its cause. */
package dev.stoker.spark.crash;
