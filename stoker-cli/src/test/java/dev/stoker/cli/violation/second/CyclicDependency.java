package dev.stoker.cli.violation.second;

import dev.stoker.cli.violation.first.RuleViolations;

/** Completes a package cycle with {@link RuleViolations}. */
public record CyclicDependency(RuleViolations dependency) {}
