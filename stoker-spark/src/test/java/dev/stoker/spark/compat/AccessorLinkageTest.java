package dev.stoker.spark.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("spark")
class AccessorLinkageTest {
  @Test
  void everyAccessorResolvesOnThisSparkVersion() throws Exception {
    List<ReflectiveSparkMember> members = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("target/classes/dev/stoker/spark/compat"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        String simpleName = file.getFileName().toString().replace(".class", "");
        if (simpleName.contains("Accessor")) {
          for (Field field :
              Class.forName(getClass().getPackageName() + "." + simpleName).getDeclaredFields()) {
            if (field.getType() == ReflectiveSparkMember.class) {
              field.setAccessible(true);
              members.add((ReflectiveSparkMember) field.get(null));
            }
          }
        }
      }
    }

    assertThat(members).isNotEmpty();
    assertThat(members)
        .filteredOn(ReflectiveSparkMember::isRequiredOnCurrentSparkVersion)
        .allMatch(ReflectiveSparkMember::exists);
  }

  @Test
  void aMissingMemberDoesNotResolve() {
    assertThat(ReflectiveSparkMember.field("noSuchField", "org.apache.spark.SparkContext").exists())
        .isFalse();
    assertThat(ReflectiveSparkMember.method("stop", 9, "org.apache.spark.SparkContext").exists())
        .isFalse();
  }
}
