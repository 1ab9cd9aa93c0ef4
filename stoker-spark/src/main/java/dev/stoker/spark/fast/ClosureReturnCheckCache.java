package dev.stoker.spark.fast;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.compat.TaskSerializationAccessor;
import dev.stoker.spark.run.EnabledBy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;

/**
 * For each closure, Spark inflates and parses the declaring class to look for a {@code return}
 * statement. This does so once for each class. The serializability check is unchanged.
 */
@EnabledBy(Setting.CLOSURES)
final class ClosureReturnCheckCache {
  private static final ClassValue<AtomicReference<CachingClassReader>> READERS =
      new ClassValue<>() {
        @Override
        protected AtomicReference<CachingClassReader> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private ClosureReturnCheckCache() {}

  @Hook(type = "org.apache.spark.util.ClosureCleaner$", before = "getClassReader")
  static void getClassReader(Call call) throws IOException {
    Class<?> type = call.getArgument(0);
    AtomicReference<CachingClassReader> cached = READERS.get(type);
    if (cached.get() == null) {
      String file = "/" + type.getName().replace('.', '/') + ".class";
      try (InputStream in = type.getResourceAsStream(file)) {
        if (in == null) {
          return;
        }
        cached.set(new CachingClassReader(in.readAllBytes()));
      }
    }
    call.setResult(cached.get());
  }

  private static final class CachingClassReader extends ClassReader {
    private final boolean mayReturn;
    private final Set<Object> methodsWithoutReturn = ConcurrentHashMap.newKeySet();

    CachingClassReader(byte[] bytes) {
      super(bytes);
      mayReturn = new String(bytes, StandardCharsets.ISO_8859_1).contains("NonLocalReturnControl");
    }

    @Override
    public void accept(ClassVisitor visitor, int options) {
      if (!visitor.getClass().getName().equals("org.apache.spark.util.ReturnStatementFinder")) {
        super.accept(visitor, options);
      } else if (mayReturn) {
        Object method = TaskSerializationAccessor.getTargetMethodName(visitor);
        if (!methodsWithoutReturn.contains(method)) {
          // The visitor throws if the method has a return statement.
          super.accept(visitor, options | SKIP_DEBUG | SKIP_FRAMES);
          methodsWithoutReturn.add(method);
        }
      }
    }
  }
}
