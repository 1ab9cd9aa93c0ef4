"""Inputs that a cache of Stoker must not treat as equal, or as different."""

import math
import os

from pyspark.sql import Window
from pyspark.sql import functions as F
from pyspark.sql.types import DoubleType, LongType, StructField, StructType, UserDefinedType


class Box:
    def __init__(self, value):
        self.value = value


class BoxType(UserDefinedType):
    """To the JVM, instances are equal whatever their storage type is."""

    storage_type = LongType()

    @classmethod
    def sqlType(cls):
        return StructType([StructField("value", cls.storage_type)])

    @classmethod
    def module(cls):
        return __name__

    def serialize(self, box):
        return (box.value,)

    def deserialize(self, datum):
        return Box(datum[0])


def test_negative_zero_literal_keeps_its_sign(spark):
    window = Window.orderBy("id")
    df = spark.range(1).withColumn("value", F.col("id").cast("double"))
    for zero in (0.0, -0.0):
        lags = [F.lag(column, 1, zero).over(window) for column in (df.value, df.value + 1)]
        signs = [math.copysign(1, value) for value in df.select(*lags).collect()[0]]
        assert signs == [math.copysign(1, zero)] * 2


def test_user_defined_types_keep_their_storage_type(spark, monkeypatch):
    spark.conf.set("spark.sql.codegen.wholeStage", "false")
    for storage_type, value in ((LongType(), 3), (DoubleType(), 2.5)):
        monkeypatch.setattr(BoxType, "storage_type", storage_type)
        box = Box(value)
        box.__UDT__ = BoxType()
        df = spark.createDataFrame([(box,)], StructType([StructField("box", BoxType())]))
        assert df.collect()[0].box.value == value
    spark.conf.unset("spark.sql.codegen.wholeStage")


def test_cached_path_is_found_among_many_caches(spark, tmp_path):
    spark.range(3).write.parquet(str(tmp_path / "data"))
    reader = spark.read.format("IdentityHashFormat")
    for end in range(40):
        spark.range(end).cache()
    reader.load(str(tmp_path / "data")).cache()

    assert reader.load(str(tmp_path / "data")).storageLevel.useMemory
    assert spark.range(39).storageLevel.useMemory
    assert not spark.range(40).storageLevel.useMemory
    spark.catalog.clearCache()


def test_generated_code_fits_this_jvm(spark):
    """Janino inlines array offsets, which depend on JVM flags, and the project's constants."""
    text = F.concat(F.lit("some-key-"), F.col("id").cast("string"))
    hashes = spark.range(0, 6, 1, 1).select(F.hash(text.cast("binary")), F.hash(text)).collect()
    right = spark.range(7, 8, 1, 1).hint("shuffle_replicate_nl")
    pairs = spark.range(1, 3, 1, 1).crossJoin(right).collect()
    expected_constant = int(os.environ.get("JVM_OPTIONS", "").partition("-Dconstant=")[2] or 0)

    assert [tuple(row) for row in pairs] == [(1, 7), (2, 7)]
    assert all(binary_hash == string_hash for binary_hash, string_hash in hashes)
    assert spark._jvm.InlinedConstant.readInGeneratedCode() == expected_constant
