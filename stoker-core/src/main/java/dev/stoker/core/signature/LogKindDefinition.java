package dev.stoker.core.signature;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The {@code log} object of an entry in {@code kinds.json}: how to detect the kind in a log, and
 * how it relates to other failures.
 *
 * @param symptom whether the kind only indicates that another error occurred
 * @param fatal whether the kind means that the JVM has exited
 * @param collateralRange null if tests that fail with this kind are never collateral
 * @param causeKinds the IDs of the kinds that can cause this one
 */
public record LogKindDefinition(
    List<LogSignature> signatures,
    boolean symptom,
    boolean fatal,
    @SerializedName("reach") @Nullable CollateralRange collateralRange,
    @SerializedName("yieldsTo") List<String> causeKinds) {

  /** The range in which further failures of the same kind are collateral of the first. */
  public enum CollateralRange {
    @SerializedName("jvm")
    JVM,
    @SerializedName("run")
    INVOCATION
  }

  public record CatalogEntry(String id, @Nullable LogKindDefinition log) {}

  public LogKindDefinition {
    causeKinds = Objects.requireNonNullElse(causeKinds, List.of());
  }
}
