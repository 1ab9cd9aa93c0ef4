package dev.stoker.core;

import com.google.gson.annotations.SerializedName;
import java.util.Locale;

/** How a test ended. Summaries list the outcomes in this order. */
public enum TestOutcome {
  @SerializedName("failed")
  FAILED,
  @SerializedName("passed")
  PASSED,
  @SerializedName("skipped")
  SKIPPED;

  /** The name in reports and journals, which is also pytest's. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
