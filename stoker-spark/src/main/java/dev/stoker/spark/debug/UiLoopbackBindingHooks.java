package dev.stoker.spark.debug;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.EnabledBy;

/** Binds the UI to the loopback address in debug mode. By default it listens on every interface. */
@EnabledBy(Setting.DEBUG)
final class UiLoopbackBindingHooks {
  private UiLoopbackBindingHooks() {}

  @Hook(type = "org.apache.spark.ui.JettyUtils$", before = "startJettyServer")
  static void bindUiToLoopback(Call call) {
    call.setArgument(0, "127.0.0.1");
  }
}
