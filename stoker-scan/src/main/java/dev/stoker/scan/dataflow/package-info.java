/** Tracks caches along the control-flow paths of one function and the callees that it inlines. */
package dev.stoker.scan.dataflow;
