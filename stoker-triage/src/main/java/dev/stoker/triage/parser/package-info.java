/** Parses each runner's console format, and JUnit XML, into the model. */
package dev.stoker.triage.parser;
