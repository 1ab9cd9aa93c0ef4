/**
 * The hooks that a jar declares: indexed at build time, and matched against their target classes.
 */
package dev.stoker.agent.index;
