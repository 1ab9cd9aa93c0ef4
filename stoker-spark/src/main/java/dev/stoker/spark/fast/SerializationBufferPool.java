package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Bytes;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.TaskSerializationAccessor;
import dev.stoker.spark.run.EnabledBy;
import dev.stoker.spark.run.StokerRuntime;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.runtime.AbstractFunction1;

/**
 * Spark allocates a 4 MB buffer for each stage's code and a 1 MB buffer for each task's result,
 * copies out the few bytes that it wrote, and discards the buffer. This pools those buffers.
 */
@EnabledBy(Setting.BUFFERS)
final class SerializationBufferPool {
  /** One allocator may use the heap, and another direct memory. */
  private record BufferType(Class<?> allocatorClass, int size) {}

  private static final String STREAM = "org.apache.spark.util.io.ChunkedByteBufferOutputStream";
  private final Map<BufferType, SoftReference<ByteBuffer>> idleBuffers = new ConcurrentHashMap<>();

  private SerializationBufferPool() {}

  private static SerializationBufferPool getPool() {
    return StokerRuntime.getJvmState()
        .get(SerializationBufferPool.class, SerializationBufferPool::new);
  }

  @Hook(type = STREAM, before = "<init>")
  static void installPooledAllocator(Call call) {
    int size = call.<Integer>getArgument(0);
    if (size == Bytes.MB || size == 4 * Bytes.MB) {
      call.setArgument(1, new PooledAllocator(call.getArgument(1), size));
    }
  }

  @Hook(type = STREAM, after = "toChunkedByteBuffer")
  static void releaseBuffer(Call call) {
    if (call.getError() == null
        && TaskSerializationAccessor.getAllocator(call.getTarget())
            instanceof PooledAllocator allocator) {
      ByteBuffer lastBuffer = allocator.lastBuffer;
      if (allocator.isCopiedOut && lastBuffer != null && lastBuffer.hasArray()) {
        getPool().idleBuffers.put(allocator.bufferType, new SoftReference<>(lastBuffer.clear()));
      }
    }
  }

  private static final class PooledAllocator extends AbstractFunction1<Object, ByteBuffer> {
    private final Function1<Object, ByteBuffer> delegate;
    private final BufferType bufferType;
    private @Nullable ByteBuffer lastBuffer;

    /** Spark requests a smaller buffer only to copy a last chunk that is not full. */
    private boolean isCopiedOut;

    PooledAllocator(Function1<Object, ByteBuffer> delegate, int size) {
      this.delegate = delegate;
      this.bufferType = new BufferType(delegate.getClass(), size);
    }

    @Override
    public ByteBuffer apply(Object size) {
      if ((Integer) size != bufferType.size()) {
        isCopiedOut = true;
        return delegate.apply(size);
      }
      SoftReference<ByteBuffer> reference = getPool().idleBuffers.remove(bufferType);
      ByteBuffer idleBuffer = reference == null ? null : reference.get();
      lastBuffer = idleBuffer == null ? delegate.apply(size) : idleBuffer;
      return lastBuffer;
    }
  }
}
