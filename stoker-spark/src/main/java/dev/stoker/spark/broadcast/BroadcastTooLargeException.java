package dev.stoker.spark.broadcast;

import dev.stoker.spark.compat.CatalystTreeUtils;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Thrown when a rejected broadcast is read. {@link GuardedBroadcastJoin} catches it, so it reaches
 * the user only from a join that has no fallback.
 */
final class BroadcastTooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_COLUMNS_IN_MESSAGE = 6;

  private final BroadcastRejection rejection;
  private final transient SparkPlan buildPlan;

  BroadcastTooLargeException(BroadcastRejection rejection, SparkPlan buildPlan) {
    super(
        formatRejection(rejection, buildPlan)
            + " This join cannot run without it, so Stoker failed the query to prevent an"
            + " OutOfMemoryError. Add an equality to the join condition, call input_file_name()"
            + " only before the join, reduce the broadcast side, or increase the driver's heap.");
    this.rejection = rejection;
    this.buildPlan = buildPlan;
  }

  /** The plan whose rows were to be broadcast. */
  SparkPlan getBuildPlan() {
    return buildPlan;
  }

  long getRequiredBytes() {
    return rejection.requiredBytes();
  }

  String describeRejection() {
    return formatRejection(rejection, buildPlan);
  }

  private static String formatRejection(BroadcastRejection rejection, SparkPlan buildPlan) {
    List<String> columnNames =
        CatalystTreeUtils.getOutput(buildPlan).stream().map(Attribute::name).toList();
    String firstNames =
        String.join(
            ", ", columnNames.subList(0, Math.min(columnNames.size(), MAX_COLUMNS_IN_MESSAGE)));
    return rejection.formatMessage(
        columnNames.size() > MAX_COLUMNS_IN_MESSAGE ? firstNames + ", ..." : firstNames);
  }
}
