"""Changes the options of every session that a suite builds, as an edit to the suite would."""

import os

from pyspark.sql import SparkSession


def patch_builder(*, defaults=None, overrides=None):
    get_or_create = SparkSession.Builder.getOrCreate

    def get_or_create_with_options(builder):
        builder._options = {**(defaults or {}), **builder._options, **(overrides or {})}
        if "SPARK_REMOTE" in os.environ:
            builder._options.pop("spark.master", None)
        return get_or_create(builder)

    SparkSession.Builder.getOrCreate = get_or_create_with_options
