"""The assertions and test data API that `stoker/__init__.py` exports."""
