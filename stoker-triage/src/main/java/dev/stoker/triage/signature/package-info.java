/** Matches log lines and their stack traces against the signatures in {@code kinds.json}. */
package dev.stoker.triage.signature;
