/** Holds what a log or report contains: build invocations, failures and test names. */
package dev.stoker.triage.model;
