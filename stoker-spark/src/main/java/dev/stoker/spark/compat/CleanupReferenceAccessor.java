package dev.stoker.spark.compat;

import java.util.Set;
import org.apache.spark.CleanupTaskWeakReference;
import org.apache.spark.ContextCleaner;

/** The private references by which a {@link ContextCleaner} detects garbage-collected objects. */
final class CleanupReferenceAccessor {
  private static final ReflectiveSparkMember REFERENCE_BUFFER =
      ReflectiveSparkMember.field("referenceBuffer", "org.apache.spark.ContextCleaner");

  private CleanupReferenceAccessor() {}

  /** Returns the cleaner's own set, not a copy. */
  static Set<CleanupTaskWeakReference> getReferenceBuffer(ContextCleaner cleaner) {
    return REFERENCE_BUFFER.get(cleaner);
  }
}
