/** Resets Spark between the runs of a warm JVM. */
package dev.stoker.spark.warm;
