/** Groups the parsed failures by root cause, and turns each group into a finding. */
package dev.stoker.triage.analysis;
