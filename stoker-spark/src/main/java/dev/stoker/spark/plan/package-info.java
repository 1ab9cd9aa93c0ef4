/** The plan guard: bounds the plan and the lineage of a loop that caches each iteration. */
package dev.stoker.spark.plan;
