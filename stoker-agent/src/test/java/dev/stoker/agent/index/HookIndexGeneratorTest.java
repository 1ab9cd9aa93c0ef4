package dev.stoker.agent.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.PartOfFeature;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HookIndexGeneratorTest {
  private static final String CONF = "org.apache.spark.SparkConf";

  @TempDir Path classDirectory;

  static class AnyName {
    @Hook(type = CONF, before = "get")
    static void get(Call call) {}
  }

  @PartOfFeature(AnyName.class)
  static class Member {
    @AlwaysEnabled
    @Hook(
        type = {CONF, "py4j.Gateway"},
        after = {"<init>", "set"},
        descriptor = "\\(.{1,2}\\)V",
        optional = true)
    static void set(Call call) {}
  }

  static class InstanceMethod {
    @Hook(type = CONF, before = "get")
    void get(Call call) {}
  }

  static class WrongParameter {
    @Hook(type = CONF, before = "get")
    static void get(String call) {}
  }

  static class NoMethod {
    @Hook(type = CONF)
    static void get(Call call) {}
  }

  static class InvalidDescriptor {
    @Hook(type = CONF, before = "get", descriptor = "(I")
    static void get(Call call) {}
  }

  static class UnwatchedTarget {
    @Hook(type = "org.apache.hive.Driver", before = "get")
    static void get(Call call) {}
  }

  private HookIndex generateIndex(Class<?>... classes) throws IOException {
    for (Class<?> type : classes) {
      String resource = "/" + type.getName().replace('.', '/') + ".class";
      try (InputStream classFile = type.getResourceAsStream(resource)) {
        Files.copy(classFile, classDirectory.resolve(type.getSimpleName() + ".class"));
      }
    }
    HookIndexGenerator.main(new String[] {classDirectory.toString(), "spark"});
    return HookIndex.read(Files.newInputStream(classDirectory.resolve(HookIndex.SPARK_RESOURCE)));
  }

  @Test
  void indexesEveryElementOfHooksInAnyClass() throws IOException {
    HookIndex index = generateIndex(AnyName.class, Member.class);

    assertThat(index.getHooks("org/apache/spark/SparkConf"))
        .extracting(HookSpec::hookMethod)
        .containsExactly("get", "set");
    assertThat(index.getHooks("py4j/Gateway"))
        .containsExactly(
            new HookSpec(
                AnyName.class.getName(),
                Member.class.getName(),
                "set",
                List.of("org/apache/spark/SparkConf", "py4j/Gateway"),
                List.of(),
                List.of("<init>", "set"),
                "\\(.{1,2}\\)V",
                true,
                true));
  }

  @Test
  void rejectsInstanceMethod() {
    assertThatThrownBy(() -> generateIndex(InstanceMethod.class))
        .hasMessageContaining("InstanceMethod.get must be static void");
  }

  @Test
  void rejectsWrongParameter() {
    assertThatThrownBy(() -> generateIndex(WrongParameter.class))
        .hasMessageContaining("with one Call parameter");
  }

  @Test
  void rejectsHookWithoutMethodNames() {
    assertThatThrownBy(() -> generateIndex(NoMethod.class))
        .hasMessageContaining("NoMethod.get selects no method");
  }

  @Test
  void rejectsInvalidDescriptorPattern() {
    assertThatThrownBy(() -> generateIndex(InvalidDescriptor.class)).hasMessageContaining("(I");
  }

  @Test
  void rejectsTargetThatTheWeaverDoesNotWatch() {
    assertThatThrownBy(() -> generateIndex(UnwatchedTarget.class))
        .hasMessageContaining("patches org/apache/hive/Driver");
  }

  @Test
  void rejectsMemberOfUnknownFeature() {
    assertThatThrownBy(() -> generateIndex(Member.class))
        .hasMessageContaining("AnyName, which declares no hook");
  }
}
