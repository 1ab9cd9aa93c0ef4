"""Random arguments for createDataFrame: every type, nested, and occasionally an invalid value."""

import array
import collections
import datetime as dt
import enum
import random
from decimal import Decimal

import pandas as pd
from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql import Row
from pyspark.sql import types as T


class Colour(str, enum.Enum):
    RED = "red"


INDIA = dt.timezone(dt.timedelta(hours=5, minutes=30))
# With an hour that St John's has twice, and one that it skips.
DST_TIMESTAMPS = [
    dt.datetime(2021, 11, 7, 1, 30, fold=1),
    dt.datetime(2021, 3, 14, 2, 30, 0, 999_999),
]
ATOMIC_TYPES = [
    (T.BooleanType(), [True, False]),
    (T.ByteType(), [-128, 0, 127]),
    (T.ShortType(), [-32768, 300]),
    (T.IntegerType(), [-(2**31), 7, 2**31 - 1]),
    (T.LongType(), [-(2**63), 1, 2**40, 2**63 - 1]),
    (T.FloatType(), [0.1, -0.0, float("inf")]),
    (T.DoubleType(), [float("nan"), -0.0, 5e-324, 1e308]),
    (T.DecimalType(20, 4), [Decimal("1.23456"), Decimal("-0"), Decimal("1E+10")]),
    (T.StringType(), ["", "a\nb\\", "é😀\0", "x" * 300]),
    (T.BinaryType(), [b"", bytearray(b"\0\xff"), b"abc"]),
    (T.DateType(), [dt.date(1582, 10, 10), dt.date(2024, 2, 29)]),
    (T.TimestampType(), [*DST_TIMESTAMPS, dt.datetime(1969, 12, 31, 23, tzinfo=INDIA)]),
    (T.TimestampNTZType(), DST_TIMESTAMPS),
    (T.DayTimeIntervalType(), [dt.timedelta(days=-3, microseconds=1)]),
    (T.NullType(), [None]),
    (T.ArrayType(T.DoubleType()), [array.array("d", [1.5]), array.array("f", [0.5]), (2.5,)]),
    (VectorUDT(), [Vectors.dense(1, 2), Vectors.sparse(3, [1], [4])]),
]
if hasattr(T, "VariantType"):
    ATOMIC_TYPES.append((T.VariantType(), [T.VariantVal.parseJson('{"a": [1, null]}')]))
INVALID_VALUES = [
    2**70,
    "7",
    1.5,
    Colour.RED,
    Decimal("NaN"),
    {1},
    collections.OrderedDict(a=1),
    "\ud800",
]


def generate_column(rng, atom, depth=0):
    """A random type that contains `atom`'s type, and a generator of its values."""
    shape = rng.choice(["atom"] * (3 + 4 * depth) + ["array", "map", "struct"])
    if shape == "atom":
        return atom[0], lambda: None if rng.random() < 0.1 else rng.choice(atom[1])
    element_type, generate_value = generate_column(rng, atom, depth + 1)
    if shape == "array":
        return T.ArrayType(element_type), lambda: [
            generate_value() for _ in range(rng.randrange(3))
        ]
    if shape == "map":
        return T.MapType(T.StringType(), element_type), lambda: {
            k: generate_value() for k in rng.sample("zyxab", 3)
        }
    return T.StructType().add("inner", element_type), lambda: Row(inner=generate_value())


def generate_arguments(seed):
    rng = random.Random(seed)
    # Consecutive seeds go through all the types.
    atoms = [ATOMIC_TYPES[seed % len(ATOMIC_TYPES)], *rng.sample(ATOMIC_TYPES, rng.randrange(3))]
    columns = [generate_column(rng, atom) for atom in atoms]
    names = [f"c{index}" for index in range(len(columns))]
    schema = T.StructType([T.StructField(n, c[0]) for n, c in zip(names, columns, strict=True)])
    unchecked = seed % 4 == 3
    size = rng.choice([4, 7, 11, 50, 3100] if unchecked else [0, 1, 2, 4, 7, 11, 50, 3100])
    rows = [[generate_value() for _, generate_value in columns] for _ in range(size)]
    if unchecked:
        # Nothing converts a string column, so its last value reaches the JVM as it is.
        last = [[value] for value in INVALID_VALUES] + [[]]
        rows = [[*row, "valid"] for row in rows[:-1]] + [rows[-1] + last[seed // 4 % len(last)]]
        return rows, schema.add("any", T.StringType()), None, False
    if rows and rng.random() < 0.15:
        rows[-1][0] = rng.choice(INVALID_VALUES)
    form = rng.choice(["tuples", "tuples", "rows", "dicts", "pandas", "values", "inferred"])
    if form == "values":
        return [row[0] for row in rows], columns[0][0]
    if form == "pandas":
        return pd.DataFrame(rows, dtype=object), schema
    if form == "dicts":
        return [dict(zip(names, row, strict=False)) for row in rows], schema
    if form == "rows":
        return [Row(*row) for row in rows], schema
    return map(tuple, rows), names if form == "inferred" else schema
