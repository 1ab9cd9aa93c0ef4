"""Builds the jars when the package is built from a checkout."""

import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Jars(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        launcher = Path(self.root).parent / "stoker"
        if launcher.is_file():
            subprocess.run([launcher, "--version"], check=True)
