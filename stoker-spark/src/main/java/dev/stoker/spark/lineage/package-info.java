/**
 * The stack guard: runs Spark's recursion over a deep RDD lineage on threads with a large stack.
 */
package dev.stoker.spark.lineage;
