/** Hooks in the test runners that open and close scopes, and contain an OutOfMemoryError. */
package dev.stoker.agent.runner;
