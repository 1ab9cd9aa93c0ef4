package dev.stoker.spark.track;

import dev.stoker.bridge.Scope;
import dev.stoker.core.Bytes;
import dev.stoker.core.Finding;
import dev.stoker.core.KindIds;
import dev.stoker.core.Setting;
import dev.stoker.spark.run.StokerRuntime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Reports the resources that a scope leaked, and releases them under full isolation. */
public final class ScopeCleaner {
  private final Set<Scope> managedScopes =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private ScopeCleaner() {}

  /** Marks {@code scope} and its descendants as users of the managed session. */
  public static void markAsUsingManagedSession(Scope scope) {
    getInstance().managedScopes.add(scope);
  }

  /** Runs {@code action} without attributing its changes to any scope. */
  public static void runUntracked(Runnable action) {
    ResourceRegistry.runUntracked(
        () -> {
          action.run();
          return true;
        });
  }

  public static void reportAndReleaseLeakedResources(Scope scope) {
    String isolation = StokerRuntime.getSettings().getString(Setting.ISOLATION);
    boolean isFullIsolation =
        isolation.equalsIgnoreCase("auto")
            ? usesManagedSession(scope)
            : isolation.equalsIgnoreCase("full");
    List<ResourceRegistry.Registration> registrations =
        new ArrayList<>(ResourceRegistry.getInstance().removeScope(scope));
    // Caches come first, since dropping a table also drops its cache, which would hide the leak.
    registrations.sort(
        Comparator.comparing(registration -> !(registration.resource() instanceof TrackedCache)));
    for (ResourceRegistry.Registration registration : registrations) {
      try {
        reportOrReleaseLeakedResource(registration, isFullIsolation);
      } catch (Exception error) {
        StokerRuntime.logNote(
            "Stoker could not clean up. "
                + registration.resource().getDescription()
                + ": "
                + error);
      }
    }
  }

  private static ScopeCleaner getInstance() {
    return StokerRuntime.getRunState().get(ScopeCleaner.class, ScopeCleaner::new);
  }

  private static boolean usesManagedSession(@Nullable Scope scope) {
    return scope != null
        && (getInstance().managedScopes.contains(scope) || usesManagedSession(scope.parent()));
  }

  private static void reportOrReleaseLeakedResource(
      ResourceRegistry.Registration registration, boolean isFullIsolation) throws Exception {
    TrackedResource resource = registration.resource();
    if (resource instanceof TrackedCache cache) {
      if (cache.isPresent()) {
        reportLeak(registration, cache.getSizeBytes());
      }
      if (isFullIsolation) {
        ResourceRegistry.runUntracked(cache::release);
      }
    } else if (isFullIsolation
        ? !ResourceRegistry.runUntracked(resource::release)
        : resource.isPresent()) {
      String message =
          resource.getDescription()
              + " was left for later tests when "
              + describeScopeEnd(registration)
              + ".";
      Finding.Builder finding =
          Finding.of(KindIds.LEFTOVER_STATE, message).test(registration.owner().name());
      if (isFullIsolation) {
        finding.fix("Drop it in the test. Stoker drops nothing from storage that it does not own.");
      }
      StokerRuntime.reportFinding(finding, registration.site());
    }
  }

  private static void reportLeak(ResourceRegistry.Registration registration, long bytes) {
    String message =
        bytes == 0
            ? "A cache that was never filled stayed registered after "
                + describeScopeEnd(registration)
                + "."
            : Bytes.formatSize(bytes)
                + " stayed cached after "
                + describeScopeEnd(registration)
                + ".";
    StokerRuntime.reportFinding(
        Finding.of(KindIds.CACHE_LEAK, message).test(registration.owner().name()).bytes(bytes),
        registration.site());
  }

  private static String describeScopeEnd(ResourceRegistry.Registration registration) {
    return registration.owner().isTest() ? "the test ended" : "its class or fixture ended";
  }
}
