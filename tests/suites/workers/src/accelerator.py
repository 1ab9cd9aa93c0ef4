"""On pytest's import path, and imported by workers only where it is optional."""
