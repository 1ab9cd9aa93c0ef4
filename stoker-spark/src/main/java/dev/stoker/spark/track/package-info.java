/**
 * Tracks the resources that each scope creates in Spark, and reports or releases those that it
 * leaks.
 */
package dev.stoker.spark.track;
