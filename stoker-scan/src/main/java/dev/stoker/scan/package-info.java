/** Selects source files, runs the rules on them in parallel and converts violations to findings. */
package dev.stoker.scan;
