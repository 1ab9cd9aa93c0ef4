"""Verifies that the code which a fast path replaces is the code that it was written for."""

import inspect
import linecache
import re
import zlib
from typing import Any

_COMMENTS_AND_FORMATTING = re.compile(r'(?s:""".*?""")|#.*|[\s,]')
_PY4J_VERSION_PREFIX = "0.10.9."


class UnsupportedCodeError(Exception):
    """The fast path must stay disabled. The message gives the reason."""


def get_checksum_verified_function(owner: Any, name: str, *expected_checksums: str) -> Any:
    """Returns `owner.name` if its source, without comments and formatting, has such a CRC-32."""
    function = getattr(owner, name)
    try:
        # The code object identifies a suite's wrapper even if it uses `functools.wraps`.
        code = function.__code__
        lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
        source = "".join(inspect.getblock(lines))
    except AttributeError:
        source = ""
    checksum = f"{zlib.crc32(_COMMENTS_AND_FORMATTING.sub('', source).encode()):08x}"
    if checksum not in expected_checksums:
        raise UnsupportedCodeError(
            f"{owner.__name__}.{name} has an unknown source checksum, {checksum}"
        )
    return function


def verify_py4j_version() -> None:
    from py4j.version import __version__

    if not __version__.startswith(_PY4J_VERSION_PREFIX):
        raise UnsupportedCodeError(f"it needs Py4J {_PY4J_VERSION_PREFIX}x, not {__version__}")
