/** Adds Stoker's options to the command line of a test JVM, and hides them from its tests. */
package dev.stoker.agent.launch;
