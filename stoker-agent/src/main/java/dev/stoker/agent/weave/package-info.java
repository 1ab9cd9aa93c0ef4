/** Patches classes as they load so that they call hooks, and disables a feature that fails. */
package dev.stoker.agent.weave;
