package dev.stoker.scan.rules;

import dev.stoker.core.KindIds;
import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.Routine;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A rule's result, before suppression comments and test setup in other files are applied.
 *
 * @param relatedPosition a second position to show as evidence
 * @param fix overrides the default fix of {@code kind}
 */
public record RuleViolation(
    String kind,
    Routine routine,
    SourcePosition position,
    String message,
    @Nullable SourcePosition relatedPosition,
    @Nullable String fix) {

  static final Set<String> KINDS =
      Set.of(
          KindIds.CACHE_LEAK,
          KindIds.UNPERSIST_WRONG_FRAME,
          KindIds.CACHE_UNUSED,
          KindIds.PLAN_EXPLOSION,
          KindIds.NO_CLEANUP,
          KindIds.STOPPED_CONTEXT,
          KindIds.DRIVER_MEMORY_IGNORED);

  RuleViolation(String kind, Routine routine, SourcePosition position, String message) {
    this(kind, routine, position, message, null, null);
  }
}
