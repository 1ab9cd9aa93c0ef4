/** Locates the differences between two schemas or between unmatched rows, and formats them. */
package dev.stoker.compare.diff;
