"""The `-javaagent` option in `JAVA_TOOL_OPTIONS`, which reaches every JVM that inherits it."""

import os
import re
from contextlib import AbstractContextManager

from stoker._runtime.overrides import override_environment, update_environment

_VARIABLE = "JAVA_TOOL_OPTIONS"
_AGENT = re.compile(r'\s*("-javaagent:[^"]*stoker-agent\.jar=[^"]*"|\S*stoker-agent\.jar=\S*)')


def get_agent_option() -> str:
    """Empty if the variable has no such option."""
    return " ".join(_AGENT.findall(os.environ.get(_VARIABLE, "")))


def set_agent_option(option: str | None) -> None:
    """Replaces Stoker's option with `option`, or removes it. The user's own options stay."""
    update_environment(_replace_agent_option(option))


def override_agent_option(option: str | None) -> AbstractContextManager[None]:
    return override_environment(**_replace_agent_option(option))


def _replace_agent_option(option: str | None) -> dict[str, str | None]:
    user_options = _AGENT.sub("", os.environ.get(_VARIABLE, ""))
    return {_VARIABLE: " ".join(filter(None, (user_options, option))) or None}
