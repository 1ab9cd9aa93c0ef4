/** Resolves names and calls across files, to find the calls that return a cached DataFrame. */
package dev.stoker.scan.resolve;
