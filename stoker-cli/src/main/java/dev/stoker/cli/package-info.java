/** The {@code stoker} command: parses its arguments, and starts and measures test processes. */
package dev.stoker.cli;
