package dev.stoker.spark.fast;

import dev.stoker.spark.compat.CodegenAccessor;
import java.io.File;
import java.nio.ByteOrder;
import java.util.StringJoiner;
import org.apache.spark.package$;
import org.codehaus.janino.ClassBodyEvaluator;

/** Every input of the generated-code compiler other than the source. Part of each cache key. */
final class CodegenEnvironmentFingerprint {
  private CodegenEnvironmentFingerprint() {}

  static String describe() {
    StringJoiner description = new StringJoiner(" ");
    description.add(package$.MODULE$.SPARK_VERSION());
    description.add(package$.MODULE$.SPARK_REVISION());
    description.add(package$.MODULE$.SPARK_BUILD_DATE());
    description.add(scala.util.Properties.versionNumberString());
    description.add(Runtime.version().toString());
    description.add(System.getProperty("java.vm.name"));
    description.add(System.getProperty("os.arch"));
    description.add(ByteOrder.nativeOrder().toString());
    description.add(getJarName(ClassBodyEvaluator.class));
    // Janino inlines these into the classes.
    description.add(CodegenAccessor.getPlatformConstants().toString());
    return description.toString();
  }

  private static String getJarName(Class<?> type) {
    return new File(type.getProtectionDomain().getCodeSource().getLocation().getPath()).getName();
  }
}
