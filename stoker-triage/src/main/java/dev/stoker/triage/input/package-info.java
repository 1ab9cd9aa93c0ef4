/** Turns input files and streams into normalized lines, within fixed size limits. */
package dev.stoker.triage.input;
