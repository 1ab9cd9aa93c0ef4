/** Builds local DataFrames from text tables and literal rows, without rounding any value. */
package dev.stoker.compare.testdata;
