package dev.stoker.spark.fast;

import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.compat.RDDAccessor;
import dev.stoker.spark.compat.ScalaInterop;
import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.UnionRDD;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Serializes a stage in segments, of which a task deserializes only those that it computes. A task
 * computes one parent of a union, and no parent of a cached partition, yet on stock Spark it
 * deserializes them all.
 *
 * <p>An object that two segments share is copied into both. That is harmless for Spark's own
 * classes and for accumulators that add up, so a stage with anything else is one segment.
 *
 * <p>The format is {@link #HEADER}, the segment count, each segment's end offset, and the segments.
 */
final class SegmentedStageSerializer {
  /** Differs from the start of a Java serialization stream, 0xACED0005. */
  private static final int HEADER = 0x53544B53;

  /** With fewer tasks, the segments cost more to write than they save. */
  private static final int MIN_PARTITIONS = 16;

  private static final Pattern SHAREABLE_CLASS_NAME =
      Pattern.compile(
          "\\[+[A-Z]|[a-z]+|(\\[+L)?(java|scala|org\\.apache\\.(spark|hadoop)|dev\\.stoker\\.spark)\\..*");
  private static final Set<String> ADDITIVE_ACCUMULATORS =
      Set.of("SQLMetric", "LongAccumulator", "PartitionKeyedAccumulator");

  @MemoCache
  private static final ClassValue<Boolean> IS_SHAREABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return SHAREABLE_CLASS_NAME.matcher(type.getName()).matches()
              && (!AccumulatorV2.class.isAssignableFrom(type)
                  || ADDITIVE_ACCUMULATORS.contains(type.getSimpleName()));
        }
      };

  /** Takes the place of an RDD in the segments that refer to it. */
  @SuppressWarnings("serial")
  private static final class SegmentReference implements Serializable {
    final int index;

    SegmentReference(int index) {
      this.index = index;
    }
  }

  private final ByteBuffer bytes;
  private final ClassLoader loader;
  private final @Nullable Object[] loadedSegments;

  private SegmentedStageSerializer(ByteBuffer bytes, ClassLoader loader) {
    this.bytes = bytes.slice();
    this.loader = loader;
    this.loadedSegments = new Object[this.bytes.getInt(Integer.BYTES)];
  }

  /** {@code code} is usually a pair of a stage's RDD and what to do with it. */
  static ByteBuffer serialize(Object code) throws IOException {
    if (code instanceof Tuple2<?, ?> pair
        && pair._1() instanceof RDD<?> rdd
        && RDDAccessor.getComputedPartitionCount(rdd) >= MIN_PARTITIONS) {
      Set<RDD<?>> ancestors = findSkippableAncestors(rdd);
      try {
        if (!ancestors.isEmpty()) {
          return joinSegments(serializeSegments(code, ancestors));
        }
      } catch (UnshareableObjectException unshareable) {
        // One segment holds all of it.
      }
    }
    return joinSegments(
        List.of(ClassIdSerializer.serialize(code, RowChecksumCount::replaceChecksumArray)));
  }

  static boolean hasHeader(ByteBuffer bytes) {
    return bytes.remaining() >= Integer.BYTES && bytes.getInt(bytes.position()) == HEADER;
  }

  static Object deserialize(ByteBuffer bytes, ClassLoader loader) {
    return new SegmentedStageSerializer(bytes, loader).loadSegment(0);
  }

  private static List<ByteBuffer> serializeSegments(Object stage, Set<RDD<?>> ancestors)
      throws IOException {
    List<Object> roots = new ArrayList<>(List.of(stage));
    IdentityHashMap<Object, SegmentReference> references = new IdentityHashMap<>();
    for (RDD<?> ancestor : ancestors) {
      references.put(ancestor, new SegmentReference(roots.size()));
      roots.add(ancestor);
    }
    List<ByteBuffer> segments = new ArrayList<>();
    for (Object root : roots) {
      segments.add(
          ClassIdSerializer.serialize(
              root, object -> replaceRddWithSegmentReference(object, root, references)));
    }
    return segments;
  }

  private static Set<RDD<?>> findSkippableAncestors(RDD<?> stageRdd) {
    Set<RDD<?>> skippable = new LinkedHashSet<>();
    Set<RDD<?>> visited = new HashSet<>();
    Deque<RDD<?>> pending = new ArrayDeque<>(List.of(stageRdd));
    while (!pending.isEmpty()) {
      RDD<?> rdd = pending.pop();
      boolean maySkipParents = rdd instanceof UnionRDD || rdd.getStorageLevel().isValid();
      for (RDD<?> parent : RDDAccessor.getNarrowParents(rdd)) {
        // A field may be declared with the class of any other RDD.
        if (maySkipParents && parent.getClass() == MapPartitionsRDD.class) {
          skippable.add(parent);
        }
        if (visited.add(parent)) {
          pending.push(parent);
        }
      }
    }
    return skippable;
  }

  private static Object replaceRddWithSegmentReference(
      Object object, Object root, IdentityHashMap<Object, SegmentReference> references) {
    boolean isShareable =
        object instanceof SerializedLambda lambda
            ? SHAREABLE_CLASS_NAME.matcher(lambda.getCapturingClass().replace('/', '.')).matches()
            : IS_SHAREABLE.get(object.getClass());
    if (!isShareable) {
      throw new UnshareableObjectException();
    }
    SegmentReference reference = object == root ? null : references.get(object);
    return reference == null ? RowChecksumCount.replaceChecksumArray(object) : reference;
  }

  private static ByteBuffer joinSegments(List<ByteBuffer> segments) {
    int endOffset = getOffsetTableEntryPosition(segments.size());
    ByteBuffer joined =
        ByteBuffer.allocate(endOffset + segments.stream().mapToInt(ByteBuffer::remaining).sum());
    joined.putInt(HEADER).putInt(segments.size());
    for (ByteBuffer segment : segments) {
      endOffset += segment.remaining();
      joined.putInt(endOffset);
    }
    segments.forEach(joined::put);
    return joined.flip();
  }

  /** The offset at which the end offset of segment {@code index} is stored. */
  private static int getOffsetTableEntryPosition(int index) {
    return (2 + index) * Integer.BYTES;
  }

  /** Synchronized, since a task that feeds a Python worker computes on a second thread. */
  private synchronized Object loadSegment(int index) {
    Object segment = loadedSegments[index];
    if (segment == null) {
      int start =
          index == 0
              ? getOffsetTableEntryPosition(loadedSegments.length)
              : bytes.getInt(getOffsetTableEntryPosition(index - 1));
      ByteBuffer segmentBytes =
          bytes.slice(start, bytes.getInt(getOffsetTableEntryPosition(index)) - start);
      try {
        segment =
            ClassIdSerializer.deserialize(
                segmentBytes, loader, this::resolveSegmentReferenceToDeferredRdd);
      } catch (IOException | ClassNotFoundException e) {
        throw ScalaInterop.rethrow(e);
      }
      loadedSegments[index] = segment;
    }
    return segment;
  }

  @SuppressWarnings("unchecked")
  private Object resolveSegmentReferenceToDeferredRdd(Object object) {
    return object instanceof SegmentReference reference
        ? DeferredRdd.create(() -> (RDD<Object>) loadSegment(reference.index))
        : object;
  }

  @SuppressWarnings("serial")
  private static final class UnshareableObjectException extends RuntimeException {}
}
