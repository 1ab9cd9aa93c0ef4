package dev.stoker.spark.compat;

import org.apache.spark.SparkContext;
import org.apache.spark.ui.SparkUI;
import scala.Option;

/** The private state of a {@link SparkContext}. */
public final class SparkContextAccessor {
  private static final String CLASS_NAME = "org.apache.spark.SparkContext";
  private static final ReflectiveSparkMember UI = ReflectiveSparkMember.field("_ui", CLASS_NAME);

  private SparkContextAccessor() {}

  public static void setUi(SparkContext context, SparkUI ui) {
    UI.set(context, Option.apply(ui));
  }
}
