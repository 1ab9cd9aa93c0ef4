package dev.stoker.core;

import com.google.gson.annotations.SerializedName;
import java.util.Locale;

/** How much a finding matters, worst first. */
public enum Severity {
  @SerializedName("error")
  ERROR,
  @SerializedName("warning")
  WARNING,
  @SerializedName("note")
  NOTE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
