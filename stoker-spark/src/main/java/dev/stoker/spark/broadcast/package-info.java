/**
 * The broadcast guard: tracks the heap that each broadcast needs, and falls back to a shuffle join
 * if it cannot fit.
 */
package dev.stoker.spark.broadcast;
