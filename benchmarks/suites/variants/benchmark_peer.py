"""A pytest plugin: gives a suite that builds its own session the settings of pytest-spark's."""

from benchmark_builder import patch_builder


def pytest_sessionstart():
    from pytest_spark.config import SparkConfigBuilder

    patch_builder(defaults=dict(SparkConfigBuilder.get().getAll()))
