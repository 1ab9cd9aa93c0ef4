package dev.stoker.spark.compat;

import org.apache.spark.metrics.MetricsSystem;
import org.apache.spark.ui.WebUI;

/** The members of {@link WebUI} and {@link MetricsSystem} whose Jetty types are shaded. */
public final class WebUIAccessor {
  private static final ReflectiveSparkMember ATTACH_HANDLER =
      ReflectiveSparkMember.method("attachHandler", 1, "org.apache.spark.ui.WebUI");
  private static final ReflectiveSparkMember GET_SERVLET_HANDLERS =
      ReflectiveSparkMember.method(
          "getServletHandlers", 0, "org.apache.spark.metrics.MetricsSystem");

  private WebUIAccessor() {}

  public static void attachMetricsHandlers(WebUI ui, MetricsSystem metrics) {
    for (Object handler : GET_SERVLET_HANDLERS.<Object[]>invoke(metrics)) {
      ATTACH_HANDLER.invoke(ui, handler);
    }
  }
}
