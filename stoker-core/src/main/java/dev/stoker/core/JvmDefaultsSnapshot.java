package dev.stoker.core;

import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The JVM-wide defaults that a test run can change, for a warm JVM to restore. */
public final class JvmDefaultsSnapshot {
  private final Properties properties = (Properties) System.getProperties().clone();
  private final Locale locale = Locale.getDefault();
  private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
  private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
  private final Thread.@Nullable UncaughtExceptionHandler exceptionHandler =
      Thread.getDefaultUncaughtExceptionHandler();

  public void restore() {
    System.getProperties().keySet().retainAll(properties.keySet());
    System.getProperties().putAll(properties);
    // The next use resolves it again, from user.timezone or the environment.
    TimeZone.setDefault(null);
    Locale.setDefault(locale);
    Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
    Locale.setDefault(Locale.Category.FORMAT, formatLocale);
    Thread.setDefaultUncaughtExceptionHandler(exceptionHandler);
  }
}
