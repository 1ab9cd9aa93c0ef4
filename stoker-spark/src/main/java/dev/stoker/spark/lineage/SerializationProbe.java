package dev.stoker.spark.lineage;

import dev.stoker.core.Bytes;
import dev.stoker.spark.run.DefaultStackSize;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.spark.rdd.RDD;

/**
 * Serializes objects and discards the bytes. Dependencies alone do not show how deep serialization
 * recurses, since that depends on which RDDs the closures reference.
 */
final class SerializationProbe extends ObjectOutputStream {
  private static final long STACK_BYTES = 16 * Bytes.MB;

  /**
   * A 1 MB stack holds about 3,000 frames of deserialization in code from the C1 compiler, and
   * about 7,000 in code from C2.
   */
  private static final int FRAMES_PER_MEGABYTE = 4000;

  /** Counting frames takes linear time, so it is done once in this many RDDs. */
  private static final int FRAME_SAMPLING_INTERVAL = 16;

  private final IntPredicate stopCondition;
  private int rddCount;
  private boolean hasStopped;

  private SerializationProbe(IntPredicate stopCondition) throws IOException {
    super(OutputStream.nullOutputStream());
    this.stopCondition = stopCondition;
    enableReplaceObject(true);
  }

  /** Whether {@code closure} references enough RDDs for them to have caused an overflow. */
  static boolean referencesManyRdds(Object closure) {
    return serializeUntil(List.of(closure), rddCount -> rddCount >= RddLineageDepths.SAFE_DEPTH);
  }

  /** Whether a task of {@code lineage} is likely to overflow the stack without Stoker. */
  static boolean overflowsStockStack(RddLineageDepths lineage) {
    long maxFrameCount = DefaultStackSize.scaleToStockStack(FRAMES_PER_MEGABYTE);
    return serializeUntil(
        lineage.listFinalRddOfEachStage(),
        rddCount ->
            rddCount % FRAME_SAMPLING_INTERVAL == 0
                && StackWalker.getInstance()
                    .walk(frames -> frames.skip(maxFrameCount).findAny().isPresent()));
  }

  /**
   * Returns whether {@code stopCondition} held for the count of RDDs written so far. Any other
   * error is ignored: Spark serializes the same objects, and throws its own.
   */
  private static boolean serializeUntil(List<?> roots, IntPredicate stopCondition) {
    try (SerializationProbe probe = new SerializationProbe(stopCondition)) {
      LargeStackThread.runIgnoringErrors(STACK_BYTES, () -> probe.writeAll(roots));
      return probe.hasStopped;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeAll(List<?> roots) {
    try {
      for (Object root : roots) {
        writeObject(root);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected Object replaceObject(Object object) throws IOException {
    if (object instanceof RDD && stopCondition.test(++rddCount)) {
      hasStopped = true;
      throw new IOException("stopCondition holds at rddCount " + rddCount);
    }
    return object;
  }
}
