package dev.stoker.agent.weave;

import static dev.stoker.agent.weave.PatchingLoader.TARGET;
import static dev.stoker.agent.weave.PatchingLoader.newTarget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.bridge.AlwaysEnabled;
import dev.stoker.bridge.Call;
import dev.stoker.bridge.DiagnosticLog;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.PartOfFeature;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeatureTest {
  private final List<String> notes = new ArrayList<>();

  @BeforeEach
  void captureNotes() {
    DiagnosticLog.setDestinationAndFlush(notes::add);
    notes.clear();
  }

  static class Writer {
    @Hook(type = TARGET, before = "getName")
    static void write(Call call) {
      call.setResult("hooked");
    }
  }

  @PartOfFeature(Writer.class)
  @AlwaysEnabled
  static class Reader {
    @Hook(type = TARGET, before = "parse")
    static void read(Call call) {
      switch (call.<String>getArgument(0)) {
        case "1" -> throw new IllegalStateException("hook error");
        case "2" -> throw new OutOfMemoryError();
        default -> call.setResult(-1);
      }
    }
  }

  static class OtherFeature {
    @Hook(type = TARGET, before = "multiply")
    static void returnConstant(Call call) {
      call.setResult(42L);
    }
  }

  @Test
  void failingHookDisablesItsFeatureExceptAlwaysEnabledHooks() throws Exception {
    PatchTargetApi target = newTarget("stock", Writer.class, Reader.class, OtherFeature.class);
    assertThat(target.getName()).isEqualTo("hooked");

    assertThat(List.of(target.parse("1"), target.parse("1"))).containsExactly(1, 1);

    assertThat(target.getName()).isEqualTo("stock");
    assertThat(target.parse("3")).isEqualTo(-1);
    assertThat(target.multiply(1, 1)).isEqualTo(42);
    assertThat(notes)
        .singleElement()
        .asString()
        .contains("Writer is disabled", "Reader.read failed", "hook error");
  }

  @Test
  void outOfMemoryErrorInHookDisablesNothing() throws Exception {
    PatchTargetApi target = newTarget("stock", Writer.class, Reader.class);

    assertThat(target.parse("2")).isEqualTo(2);

    assertThat(target.getName()).isEqualTo("hooked");
    assertThat(notes).isEmpty();
  }

  @PartOfFeature(Writer.class)
  static class MissingMethod {
    @Hook(type = TARGET, before = "parse", after = "missing")
    static void read(Call call) {}
  }

  @PartOfFeature(Writer.class)
  static class MissingOverload {
    @Hook(type = TARGET, before = "parse", descriptor = "\\(\\)V")
    static void read(Call call) {}
  }

  @PartOfFeature(Writer.class)
  static class MissingClass {
    @Hook(type = "example.Missing", before = "parse")
    static void read(Call call) {}
  }

  @PartOfFeature(Writer.class)
  static class MissingMethodOfUnloadedClass {
    @Hook(type = "java.util.zip.Adler32", before = "missing")
    static void read(Call call) {}
  }

  @PartOfFeature(Writer.class)
  static class AbstractMethod {
    @Hook(type = "java.lang.Runnable", before = "run")
    static void read(Call call) {}
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        MissingMethod.class,
        MissingOverload.class,
        MissingClass.class,
        MissingMethodOfUnloadedClass.class,
        AbstractMethod.class
      })
  void unmatchedHookDisablesItsFeatureBeforeAnyHookRuns(Class<?> unmatched) throws Exception {
    PatchTargetApi target = newTarget("stock", Writer.class, unmatched, OtherFeature.class);

    assertThat(target.getName()).isEqualTo("stock");
    assertThat(target.multiply(1, 1)).isEqualTo(42);
    assertThat(notes)
        .singleElement()
        .asString()
        .contains("Writer is disabled", unmatched.getSimpleName() + ".read matches no method");
  }

  @PartOfFeature(Writer.class)
  static class VersionSpecificHooks {
    @Hook(type = TARGET, before = "missing", optional = true)
    static void optional(Call call) {}

    @Hook(
        type = {"example.Missing", "java.util.zip.Adler32"},
        before = {"missing", "reset"})
    static void alternatives(Call call) {}
  }

  @Test
  void optionalHookAndMissingAlternativesKeepFeatureEnabled() throws Exception {
    assertThat(newTarget("stock", Writer.class, VersionSpecificHooks.class).getName())
        .isEqualTo("hooked");
    assertThat(notes).isEmpty();
  }

  @Test
  void switchIsReadAtEachCallAndSparesAlwaysEnabledHooks() throws Exception {
    AtomicBoolean switchedOn = new AtomicBoolean(true);
    HookLoader hookLoader =
        new HookLoader() {
          @Override
          public Class<?> loadHookClass(String name) throws ClassNotFoundException {
            return Class.forName(name);
          }

          @Override
          public BooleanSupplier getSwitch(Method hook, String featureClass) {
            return featureClass.equals(Writer.class.getName()) ? switchedOn::get : () -> true;
          }
        };
    PatchTargetApi target = newTarget("stock", hookLoader, Writer.class, Reader.class);
    assertThat(target.getName()).isEqualTo("hooked");

    switchedOn.set(false);

    assertThat(target.getName()).isEqualTo("stock");
    assertThat(target.parse("3")).isEqualTo(-1);
  }
}
