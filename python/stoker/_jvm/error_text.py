"""Formats a test's error for the JVM, which looks for the cause in it."""

_MAX_ERROR_LENGTH = 20_000
_MAX_CAUSE_COUNT = 10


def format_error_with_causes(error: BaseException | None) -> str:
    """The error and its causes, each starting a line."""
    lines: list[str] = []
    while error is not None and len(lines) < _MAX_CAUSE_COUNT:
        try:
            lines.append(f"{type(error).__name__}: {error}"[:_MAX_ERROR_LENGTH])
        except Exception:
            # A Java error's text is fetched from its JVM, which may have exited.
            lines.append(type(error).__name__)
        if type(error).__name__.endswith("ExceptionGroup"):
            lines.extend(map(format_error_with_causes, getattr(error, "exceptions", ())))
        error = error.__cause__ or error.__context__
    return "\n".join(lines)
