package dev.stoker.core;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The values of all settings. Immutable; each {@code with} overrides them from another source. */
public final class Settings {
  public static final Settings DEFAULTS = new Settings(new EnumMap<>(Setting.class));

  private final Map<Setting, String> explicitValues;
  private final boolean[] enabledByOrdinal = new boolean[Setting.values().length];

  private Settings(Map<Setting, String> explicitValues) {
    this.explicitValues = explicitValues;
    boolean enabled = Boolean.parseBoolean(getString(Setting.ENABLED));
    boolean likeProduction = Boolean.parseBoolean(getString(Setting.LIKE_PRODUCTION));
    for (Setting setting : Setting.values()) {
      boolean isGuardOrFastPath =
          setting.role() == Setting.Role.GUARD || setting.role() == Setting.Role.FAST_PATH;
      boolean isDisabledByProductionMode =
          likeProduction && isGuardOrFastPath && !explicitValues.containsKey(setting);
      enabledByOrdinal[setting.ordinal()] =
          enabled && !isDisabledByProductionMode && !getString(setting).equalsIgnoreCase("false");
    }
  }

  /** The setting with this key, or a {@link UsageException} that names the nearest. */
  public static Setting getSetting(String key) {
    Map<String, Setting> byKey = new LinkedHashMap<>();
    for (Setting setting : Setting.values()) {
      byKey.put(setting.key(), setting);
    }
    Setting setting = byKey.get(key);
    if (setting == null) {
      throw UsageException.forUnknownName("setting", key, byKey.keySet());
    }
    return setting;
  }

  /** Applies the {@code spark.stoker.*} keys of {@code source}. An invalid one throws. */
  public Settings withOverrides(Map<?, ?> source) {
    return withOverrides(
        source,
        error -> {
          throw error;
        });
  }

  /**
   * Applies the {@code spark.stoker.*} keys of {@code source}, and passes each invalid one to the
   * handler.
   */
  public Settings withOverrides(Map<?, ?> source, Consumer<UsageException> errorHandler) {
    Map<Setting, String> merged = new EnumMap<>(explicitValues);
    for (Map.Entry<?, ?> entry : source.entrySet()) {
      String key = entry.getKey().toString();
      if (key.startsWith(Setting.PREFIX)) {
        String value = entry.getValue().toString().strip();
        try {
          Setting setting = getSetting(key);
          setting.validate(value);
          merged.put(setting, value);
        } catch (UsageException error) {
          errorHandler.accept(error);
        }
      }
    }
    return new Settings(merged);
  }

  /** Whether this switch is on. All are off when {@code spark.stoker.enabled} is. */
  public boolean isEnabled(Setting setting) {
    return enabledByOrdinal[setting.ordinal()];
  }

  public String getString(Setting setting) {
    return explicitValues.getOrDefault(setting, setting.defaultValue());
  }

  public long getLong(Setting setting) {
    return Long.parseLong(getString(setting));
  }

  public List<String> getList(Setting setting) {
    return splitList(getString(setting));
  }

  /** The value of a numeric setting, or empty if the value is {@code auto}. */
  public OptionalLong getLongUnlessAuto(Setting setting) {
    return isAuto(setting) ? OptionalLong.empty() : OptionalLong.of(getLong(setting));
  }

  public boolean isAuto(Setting setting) {
    return getString(setting).equalsIgnoreCase("auto");
  }

  /** The settings that some source gave a value, by key. */
  public Map<String, String> getExplicitValues() {
    Map<String, String> byKey = new TreeMap<>();
    explicitValues.forEach((setting, value) -> byKey.put(setting.key(), value));
    return byKey;
  }

  static List<String> splitList(String value) {
    return Arrays.stream(value.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList();
  }
}
