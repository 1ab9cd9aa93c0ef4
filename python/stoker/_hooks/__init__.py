"""The hooks in pytest and unittest."""
