/**
 * Owns the mutable state of the JVM, the run and the context, and attributes work and findings to a
 * scope and a line of user code.
 */
package dev.stoker.spark.run;
