package dev.stoker.spark.track;

import dev.stoker.bridge.Call;
import dev.stoker.bridge.Hook;
import dev.stoker.bridge.Scope;
import dev.stoker.spark.compat.StreamingQueryManagerAccessor;
import dev.stoker.spark.run.CallStack;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.util.ExecutionListenerManager;

/** Tracks streaming queries and listeners, which stay active after the call that adds them. */
public final class StreamAndListenerTrackingHooks {
  private static final String QUERY_MANAGER =
      "org.apache.spark.sql.streaming.StreamingQueryManager";
  private static final String CLASSIC_QUERY_MANAGER =
      "org.apache.spark.sql.classic.StreamingQueryManager";

  private StreamAndListenerTrackingHooks() {}

  /** Does not wait for the scope's queries, since one can take long to stop. */
  public static void stopStreamsAsync(Scope scope) {
    for (Object container : ResourceRegistry.getInstance().getResourceContainersOfScope(scope)) {
      if (container instanceof StreamingQuery query && query.isActive()) {
        ForkJoinPool.commonPool().execute(() -> stopQuery(query));
      }
    }
  }

  @Hook(
      type = {QUERY_MANAGER, CLASSIC_QUERY_MANAGER},
      after = "startQuery",
      optional = true)
  static void trackStreamingQuery(Call call) {
    if (call.result() instanceof StreamingQuery query) {
      String description =
          query.name() == null ? "A streaming query" : "Streaming query " + query.name();
      TrackedResource.ReleaseAction stop =
          () -> {
            query.stop();
            return true;
          };
      ResourceRegistry.getInstance()
          .register(
              new ResourceRegistry.Key(query, ""),
              new CallStack(),
              () -> TrackedResource.of(description, query::isActive, stop));
    }
  }

  @Hook(type = "org.apache.spark.SparkContext", after = "addSparkListener")
  static void trackSparkListener(Call call) {
    SparkContext context = call.getTarget();
    trackListener(
        call,
        "spark",
        () -> context.listenerBus().listeners(),
        () -> context.removeSparkListener(call.getArgument(0)));
  }

  @Hook(type = "org.apache.spark.sql.util.ExecutionListenerManager", after = "register")
  static void trackQueryExecutionListener(Call call) {
    ExecutionListenerManager manager = call.getTarget();
    trackListener(
        call,
        "query",
        () -> Arrays.asList(manager.listListeners()),
        () -> manager.unregister(call.getArgument(0)));
  }

  @Hook(
      type = {QUERY_MANAGER, CLASSIC_QUERY_MANAGER},
      after = "addListener")
  static void trackStreamingQueryListener(Call call) {
    Object manager = call.getTarget();
    trackListener(
        call,
        "streaming",
        () -> StreamingQueryManagerAccessor.listListeners(manager),
        () -> StreamingQueryManagerAccessor.removeListener(manager, call.getArgument(0)));
  }

  private static void stopQuery(StreamingQuery query) {
    try {
      query.stop();
    } catch (TimeoutException e) {
      throw new IllegalStateException("Streaming query " + query.id() + " did not stop.", e);
    }
  }

  /** {@code busName} separates the registrations of a listener that is added to several buses. */
  private static void trackListener(
      Call call, String busName, Supplier<List<?>> registeredListeners, Runnable removeListener) {
    CallStack callStack = new CallStack();
    if (callStack.isCalledDirectlyByUser()) {
      Object listener = call.getArgument(0);
      // By identity: equals() on a Python listener would call back into Python.
      TrackedResource resource =
          TrackedResource.of(
              "A listener",
              () -> registeredListeners.get().stream().anyMatch(other -> other == listener),
              () -> {
                removeListener.run();
                return true;
              });
      ResourceRegistry.getInstance()
          .register(new ResourceRegistry.Key(listener, busName), callStack, () -> resource);
    }
  }
}
