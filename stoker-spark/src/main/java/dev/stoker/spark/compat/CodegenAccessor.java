package dev.stoker.spark.compat;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratedClass;
import org.apache.spark.unsafe.Platform;
import org.codehaus.commons.compiler.util.reflect.ByteArrayClassLoader;
import org.jspecify.annotations.Nullable;

/** The private state of the code compiler and of the classes that it generates. */
public final class CodegenAccessor {
  private static final ReflectiveSparkMember CLASSES =
      ReflectiveSparkMember.field("classes", ByteArrayClassLoader.class.getName());

  private CodegenAccessor() {}

  public static Map<String, byte[]> getClassFiles(ByteArrayClassLoader loader) {
    return CLASSES.get(loader);
  }

  /** Defines generated classes in a new class loader, and creates an instance of the main one. */
  public static Object loadAndInstantiateGeneratedClass(
      String mainClassName, Map<String, byte[]> classFiles) throws ReflectiveOperationException {
    ClassLoader loader =
        new ByteArrayClassLoader(classFiles, GeneratedClass.class.getClassLoader());
    return loader.loadClass(mainClassName).getConstructor().newInstance();
  }

  /** The value of a field of a generated class, or null if the class has no such field. */
  public static @Nullable Object readGeneratedField(Object generated, String fieldName)
      throws IllegalAccessException {
    for (Field field : generated.getClass().getDeclaredFields()) {
      if (field.getName().equals(fieldName)) {
        field.setAccessible(true);
        return field.get(generated);
      }
    }
    return null;
  }

  /** The array offsets, which depend on JVM flags for the object layout, by name. */
  public static Map<String, Object> getPlatformConstants() {
    Map<String, Object> constants = new TreeMap<>();
    for (Field field : Platform.class.getFields()) {
      constants.put(
          field.getName(),
          ReflectiveSparkMember.field(field.getName(), Platform.class.getName()).get(null));
    }
    return constants;
  }
}
