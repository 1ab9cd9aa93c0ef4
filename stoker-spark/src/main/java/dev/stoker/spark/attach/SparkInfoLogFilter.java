package dev.stoker.spark.attach;

import dev.stoker.spark.run.StokerRuntime;
import java.util.List;
import java.util.Set;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.Marker;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.filter.AbstractFilter;
import org.apache.logging.log4j.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * Drops the INFO events of Spark and Hadoop while only Spark's default console would receive them.
 * It changes no level, so a test that adds an appender or calls setLogLevel gets every event.
 */
final class SparkInfoLogFilter extends AbstractFilter {
  private static final List<String> LOGGER_PREFIXES =
      List.of(
          "org.apache.spark.",
          "org.sparkproject.",
          "org.apache.hadoop.",
          "org.apache.parquet.",
          "org.apache.orc.");

  private static final class Installation {
    @Nullable SparkInfoLogFilter filter;
  }

  private final Configuration configuration;

  private SparkInfoLogFilter(Configuration configuration) {
    this.configuration = configuration;
  }

  static synchronized void install() {
    uninstall();
    SparkInfoLogFilter filter =
        new SparkInfoLogFilter(LoggerContext.getContext(false).getConfiguration());
    getInstallation().filter = filter;
    filter.configuration.addFilter(filter);
  }

  static synchronized void uninstall() {
    SparkInfoLogFilter filter = getInstallation().filter;
    if (filter != null) {
      filter.configuration.removeFilter(filter);
      getInstallation().filter = null;
    }
  }

  private static Installation getInstallation() {
    return StokerRuntime.getJvmState().get(Installation.class, Installation::new);
  }

  @Override
  public Result filter(
      Logger logger, Level level, Marker marker, Message message, Throwable error) {
    return denyUnconfiguredSparkInfoEvent(logger, level);
  }

  @Override
  public Result filter(Logger logger, Level level, Marker marker, Object message, Throwable error) {
    return denyUnconfiguredSparkInfoEvent(logger, level);
  }

  @Override
  public Result filter(Logger logger, Level level, Marker marker, String message, Object... args) {
    return denyUnconfiguredSparkInfoEvent(logger, level);
  }

  private Result denyUnconfiguredSparkInfoEvent(Logger logger, Level level) {
    if (!Level.INFO.equals(level) || !Level.INFO.equals(logger.getLevel())) {
      return Result.NEUTRAL;
    }
    LoggerConfig loggerConfig = logger.get();
    boolean isUnconfigured =
        loggerConfig == configuration.getRootLogger()
            && loggerConfig.getAppenders().keySet().equals(Set.of("console"));
    return isUnconfigured && LOGGER_PREFIXES.stream().anyMatch(logger.getName()::startsWith)
        ? Result.DENY
        : Result.NEUTRAL;
  }
}
