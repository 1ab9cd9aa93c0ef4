/** Parses and writes {@code java} command lines and argument files. */
package dev.stoker.agent.command;
