package dev.stoker.spark.fast;

import dev.stoker.spark.compat.MemoCache;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.apache.spark.util.ByteBufferInputStream;
import org.jspecify.annotations.Nullable;

/** Java serialization with an id instead of each class descriptor. Only this JVM can read it. */
final class ClassIdSerializer {

  @MemoCache
  private static final Map<Integer, RegisteredClass> CLASSES_BY_ID = new ConcurrentHashMap<>();

  @MemoCache private static final AtomicInteger NEXT_ID = new AtomicInteger();
  private static final ClassValue<Integer> CLASS_IDS =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          int classId = NEXT_ID.getAndIncrement();
          CLASSES_BY_ID.put(classId, new RegisteredClass(type));
          return classId;
        }
      };

  private ClassIdSerializer() {}

  /** {@code replacer} sees each object before it is written. */
  static ByteBuffer serialize(Object value, UnaryOperator<Object> replacer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ClassIdOutputStream(bytes, replacer)) {
      out.writeObject(value);
    }
    return ByteBuffer.wrap(bytes.toByteArray());
  }

  /** {@code resolver} sees each object after it is read. */
  static Object deserialize(ByteBuffer bytes, ClassLoader loader, UnaryOperator<Object> resolver)
      throws IOException, ClassNotFoundException {
    return new ClassIdInputStream(bytes, loader, resolver).readObject();
  }

  /** Holds weak references, since sbt and Spark 4's sessions discard their class loaders. */
  private static final class RegisteredClass {
    private final WeakReference<Class<?>> type;
    private volatile WeakReference<ClassLoader> lastResolvingLoader = new WeakReference<>(null);

    RegisteredClass(Class<?> type) {
      this.type = new WeakReference<>(type);
    }

    /**
     * A task's loader may lack the class or define its own, so the name is resolved in each loader.
     */
    Class<?> resolveClassInLoader(ClassLoader loader, Class<?> written)
        throws ClassNotFoundException {
      if (written.isPrimitive() || lastResolvingLoader.refersTo(loader)) {
        return written;
      }
      Class<?> resolved = Class.forName(written.getName(), false, loader);
      if (resolved == written) {
        lastResolvingLoader = new WeakReference<>(loader);
      }
      return resolved;
    }
  }

  private static final class ClassIdOutputStream extends ObjectOutputStream {
    private final UnaryOperator<Object> replacer;

    ClassIdOutputStream(OutputStream out, UnaryOperator<Object> replacer) throws IOException {
      super(out);
      this.replacer = replacer;
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(@Nullable Object object) {
      return object == null ? null : replacer.apply(object);
    }

    @Override
    protected void writeClassDescriptor(ObjectStreamClass descriptor) throws IOException {
      writeInt(CLASS_IDS.get(descriptor.forClass()));
    }

    @Override
    protected void annotateProxyClass(Class<?> proxy) throws IOException {
      throw new NotSerializableException("A proxy class has no descriptor to replace.");
    }
  }

  private static final class ClassIdInputStream extends ObjectInputStream {
    private final ClassLoader loader;

    private final UnaryOperator<Object> resolver;

    ClassIdInputStream(ByteBuffer bytes, ClassLoader loader, UnaryOperator<Object> resolver)
        throws IOException {
      super(new ByteBufferInputStream(bytes));
      this.loader = loader;
      this.resolver = resolver;
      enableResolveObject(true);
    }

    @Override
    protected @Nullable Object resolveObject(@Nullable Object object) {
      return object == null ? null : resolver.apply(object);
    }

    @Override
    protected ObjectStreamClass readClassDescriptor() throws IOException {
      return ObjectStreamClass.lookupAny(getRegisteredClass(readInt()).type.get());
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass descriptor) throws ClassNotFoundException {
      Class<?> written = descriptor.forClass();
      return getRegisteredClass(CLASS_IDS.get(written)).resolveClassInLoader(loader, written);
    }

    private static RegisteredClass getRegisteredClass(int classId) {
      return Objects.requireNonNull(CLASSES_BY_ID.get(classId));
    }
  }
}
