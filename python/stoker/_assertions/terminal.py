"""Detects the width and the color support of the terminal, for diffs."""

from __future__ import annotations

import os
import shutil
import sys
from typing import Any

_DEFAULT_WIDTH = 100

# Reserved for the prefix that a test runner adds to each line of a message.
_PREFIX_WIDTH = 8

# (columns, is_interactive) at the start of the pytest session.
_cached_terminal: tuple[int, bool] | None = None


def pytest_sessionstart(session: Any) -> None:
    """Detects the terminal before pytest's output capture replaces it."""
    global _cached_terminal
    columns, is_interactive = _detect_terminal()
    # Color codes are part of the message, so they would be written to a JUnit XML report.
    writes_xml = getattr(session.config.option, "xmlpath", None)
    _cached_terminal = (columns, is_interactive and not writes_xml)


def get_width_and_color() -> tuple[int, bool]:
    columns, is_interactive = _cached_terminal or _detect_terminal()
    color = is_interactive and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return columns - _PREFIX_WIDTH, color


def _detect_terminal() -> tuple[int, bool]:
    columns = shutil.get_terminal_size((_DEFAULT_WIDTH + _PREFIX_WIDTH, 0)).columns
    return columns, sys.stdout is not None and sys.stdout.isatty()
