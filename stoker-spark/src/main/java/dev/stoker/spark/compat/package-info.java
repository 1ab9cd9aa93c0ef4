/** Hides the differences between Spark and Scala versions. All reflection into Spark is here. */
package dev.stoker.spark.compat;
