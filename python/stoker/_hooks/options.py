"""Declares and reads the plugin's command-line options and ini keys."""

from typing import Any

import pytest

from stoker._runtime.run_directory import SETTING_PREFIX


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("stoker")
    group.addoption(
        "--stoker-set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="Sets a spark.stoker.* setting.",
    )
    group.addoption("--stoker-report-dir", metavar="DIR", help="Default: .stoker/report.")
    group.addoption("--stoker-fail-on", metavar="KIND[,KIND]", help="Findings that fail the run.")
    group.addoption("--keep-warm", action="store_true", help="Keeps the JVM for the next run.")


def declare_ini_keys(config: pytest.Config, parser: pytest.Parser) -> None:
    for key in read_ini_settings(config):
        parser.addini(key, "A setting of Stoker, or of its `spark` fixture.")


def read_ini_settings(config: Any) -> dict[str, str]:
    """The `spark.*` keys of the ini file."""
    # pytest has no public list of ini keys, and since version 9 wraps their values.
    entries = config._inicfg if hasattr(config, "_inicfg") else config.inicfg
    values = {key: str(getattr(value, "value", value)) for key, value in entries.items()}
    if "stoker" in values.get("spark", ""):
        raise pytest.UsageError('stoker: In TOML, put the key in quotes: "spark.stoker.KEY" = ...')
    return {key: value for key, value in values.items() if key.startswith("spark.")}


def read_stoker_settings(config: pytest.Config, arguments: Any) -> dict[str, str]:
    """The `spark.stoker.*` settings. The parsed `arguments` override the ini file."""
    ini_settings = read_ini_settings(config)
    settings = {key: ini_settings[key] for key in ini_settings if key.startswith(SETTING_PREFIX)}
    for assignment in arguments.stoker_set:
        key, _, value = assignment.partition("=")
        settings[key] = value
    option_values = {
        "reportDir": arguments.stoker_report_dir,
        "failOn": arguments.stoker_fail_on,
        "keepWarm": arguments.keep_warm and "true",
    }
    return settings | {SETTING_PREFIX + key: value for key, value in option_values.items() if value}
