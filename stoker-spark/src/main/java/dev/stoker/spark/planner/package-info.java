/** Keeps Spark's analyzer and optimizer fast on large plans, and reports where they are slow. */
package dev.stoker.spark.planner;
