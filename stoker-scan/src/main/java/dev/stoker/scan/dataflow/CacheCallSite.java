package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.Expr.SourcePosition;
import dev.stoker.scan.ir.Routine;
import org.jspecify.annotations.Nullable;

/**
 * A call that creates a cache.
 *
 * @param receiverName the dotted name of the call's receiver, or empty
 * @param externalCallee the function in another file that returned the cache, or empty
 * @param cachesParameter whether the DataFrame is a parameter, which the caller can release
 * @param callDepth the inlining depth of the function that currently owns the cache
 * @param inlinedCallPosition the inlined call that returned without releasing the cache, if any
 */
public record CacheCallSite(
    SourcePosition position,
    Routine routine,
    String receiverName,
    String externalCallee,
    boolean cachesParameter,
    int callDepth,
    @Nullable SourcePosition inlinedCallPosition,
    Disposition disposition) {

  /** How the cache is referenced after the inlined function that created it has returned. */
  public enum Disposition {
    REFERENCED,
    STORED_IN_FIELD,
    /** No variable remains through which the cache could be released. */
    UNREFERENCED
  }

  CacheCallSite propagateToCaller(SourcePosition callPosition, Disposition newDisposition) {
    return new CacheCallSite(
        position,
        routine,
        receiverName,
        externalCallee,
        cachesParameter,
        callDepth - 1,
        callPosition,
        newDisposition);
  }

  public boolean isStoredInField() {
    return disposition == Disposition.STORED_IN_FIELD;
  }

  /** A cache that an inlined function returns is reported at the call that discards it. */
  public SourcePosition getReportedPosition() {
    return inlinedCallPosition == null || isStoredInField() ? position : inlinedCallPosition;
  }
}
