/** Writes the plan guard's checkpoints, and removes checkpoints that are no longer needed. */
package dev.stoker.spark.checkpoint;
