/** Compares rows: on the driver when both sides are small, and in Spark tasks otherwise. */
package dev.stoker.compare.engine;
