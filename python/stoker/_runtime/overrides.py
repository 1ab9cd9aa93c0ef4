"""Temporary changes to the process's state. pytest's `MonkeyPatch` may not be installed."""

import contextlib
import os
from collections.abc import Iterator, Mapping


@contextlib.contextmanager
def override_environment(**values: str | None) -> Iterator[None]:
    originals = {name: os.environ.get(name) for name in values}
    update_environment(values)
    try:
        yield
    finally:
        update_environment(originals)


@contextlib.contextmanager
def override_attribute(target: object, name: str, value: object) -> Iterator[None]:
    original = getattr(target, name)
    setattr(target, name, value)
    try:
        yield
    finally:
        setattr(target, name, original)


def update_environment(values: Mapping[str, str | None]) -> None:
    """A value of None removes the variable."""
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
