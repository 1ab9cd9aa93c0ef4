/** The immutable settings of one comparison: what counts as a difference, and how it is printed. */
package dev.stoker.compare.options;
