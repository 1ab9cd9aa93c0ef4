package dev.stoker.spark.fast;

import dev.stoker.spark.compat.CodegenAccessor;
import dev.stoker.spark.compat.MemoCache;
import dev.stoker.spark.compat.ReflectiveAccess;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.catalyst.expressions.codegen.ByteCodeStats;
import org.apache.xbean.asm9.ClassReader;
import org.codehaus.commons.compiler.util.reflect.ByteArrayClassLoader;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The class files that Spark's compiler produced from one generated source. */
record CompiledCode(String mainClass, Map<String, byte[]> classes, ByteCodeStats stats) {
  private static final int CLASS_CONSTANT = 7;
  private static final Pattern SPARK_JAR_PATTERN =
      Pattern.compile(
          ".*/(scala-library-|spark-(catalyst|core|sql|sql-api|unsafe|common-utils|variant)"
              + "(-java)?_)[^/]*\\.jar");

  @MemoCache
  private static final Map<String, Boolean> IS_SPARK_OR_JDK_CLASS = new ConcurrentHashMap<>();

  /** Null if the code uses a class of the suite or of a library, which may change between runs. */
  static @Nullable CompiledCode createIfCacheable(
      String source, Tuple2<?, ?> compiled, Set<Class<?>> resolvedClasses) {
    Class<?> main = compiled._1().getClass();
    // Janino resolves a class literal by name, and an unpaired surrogate is lost in the hash.
    if (!(main.getClassLoader() instanceof ByteArrayClassLoader loader)
        || source.contains(".class")
        || !StandardCharsets.UTF_8.newEncoder().canEncode(source)) {
      return null;
    }
    for (Class<?> type : resolvedClasses) {
      // The compiler also resolves the types in the signatures of methods that it does not call.
      if (!isSparkOrJdkClass(type)
          && source.contains(type.getName().replaceAll(".*[.$](?=.)", "") + ".")) {
        return null;
      }
    }
    CompiledCode code =
        new CompiledCode(
            main.getName(), CodegenAccessor.getClassFiles(loader), (ByteCodeStats) compiled._2());
    return code.referencesOnlySparkOrJdkClasses() ? code : null;
  }

  boolean referencesOnlySparkOrJdkClasses() {
    for (byte[] bytes : classes.values()) {
      ClassReader reader = new ClassReader(bytes);
      char[] buffer = new char[reader.getMaxStringLength()];
      for (int i = 1; i < reader.getItemCount(); i++) {
        int offset = reader.getItem(i);
        if (offset > 0 && reader.readByte(offset - 1) == CLASS_CONSTANT) {
          String name = reader.readUTF8(offset, buffer).replace('/', '.');
          if (!classes.containsKey(name)
              && !IS_SPARK_OR_JDK_CLASS.computeIfAbsent(name, CompiledCode::isSparkOrJdkClass)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  /** Gzip's trailing checksum detects a corrupt file. */
  static CompiledCode read(File file) throws IOException {
    DataInputStream in;
    try (InputStream raw = new FileInputStream(file);
        InputStream unzipped = new GZIPInputStream(raw, 8192)) {
      in = new DataInputStream(new ByteArrayInputStream(unzipped.readAllBytes()));
    }
    String mainClass = in.readUTF();
    ByteCodeStats stats = new ByteCodeStats(in.readInt(), in.readInt(), in.readInt());
    Map<String, byte[]> classes = new HashMap<>();
    while (in.available() > 0) {
      classes.put(in.readUTF(), in.readNBytes(in.readInt()));
    }
    return new CompiledCode(mainClass, classes, stats);
  }

  void write(File file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeUTF(mainClass);
    out.writeInt(stats.maxMethodCodeSize());
    out.writeInt(stats.maxConstPoolSize());
    out.writeInt(stats.numInnerClasses());
    for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
      out.writeUTF(entry.getKey());
      out.writeInt(entry.getValue().length);
      out.write(entry.getValue());
    }
    try (OutputStream raw = new FileOutputStream(file);
        OutputStream zipped = new GZIPOutputStream(raw, 8192)) {
      bytes.writeTo(zipped);
    }
  }

  /** Returns the tuple that Spark's compiler would. */
  Object load() throws ReflectiveOperationException {
    return new Tuple2<>(
        CodegenAccessor.loadAndInstantiateGeneratedClass(mainClass, classes), stats);
  }

  private static boolean isSparkOrJdkClass(String name) {
    String elementName = name.replaceFirst("^\\[+L(.*);$", "$1");
    boolean isPrimitiveArray = elementName.startsWith("[");
    return isPrimitiveArray
        || ReflectiveAccess.findClass(elementName)
            .filter(CompiledCode::isSparkOrJdkClass)
            .isPresent();
  }

  private static boolean isSparkOrJdkClass(Class<?> type) {
    while (type.isArray()) {
      type = type.getComponentType();
    }
    CodeSource origin = type.getProtectionDomain().getCodeSource();
    return type.getClassLoader() == null
        || (origin != null
            && SPARK_JAR_PATTERN.matcher(String.valueOf(origin.getLocation())).matches());
  }
}
