/** Checks the JVM's heap size, and keeps stock's page size in a heap that Stoker raised. */
package dev.stoker.spark.memory;
