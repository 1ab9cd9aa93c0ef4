"""A small random shop, as plain Python and as DataFrames, so that one can verify the other."""

import datetime as dt
import random
from collections import defaultdict, namedtuple

Order = namedtuple("Order", "id customer item amount day coupon tags")
SCHEMA = (
    "id int, customer int, item string, amount int, day date, coupon string, tags array<string>"
)
REGIONS = {0: "north", 1: "south", 2: "north", 3: "east", 9: "west"}


class Shop:
    def __init__(self, spark, seed):
        rng = random.Random(seed)
        self._spark = spark
        self.rows = [
            Order(
                number,
                rng.randrange(6),
                rng.choice(["green tea", "coffee", "rye bread", "salt"]),
                amount,
                dt.date(2024, 1, 1) + dt.timedelta(rng.randrange(90)),
                rng.choice([None, "spring", "loyal"]),
                rng.sample(["new", "gift", "bulk"], rng.randrange(3)),
            )
            for number, amount in enumerate(rng.sample(range(1, 500), 10 + 8 * seed))
        ]

    @property
    def orders(self):
        return self._spark.createDataFrame(self.rows, SCHEMA)

    @property
    def customers(self):
        return self._spark.createDataFrame(list(REGIONS.items()), "customer int, region string")

    def aggregate_by(self, key, summary):
        """Applies `summary` to the amounts, in order, for each value of the field `key`."""
        groups = defaultdict(list)
        for row in self.rows:
            groups[getattr(row, key)].append(row.amount)
        return {value: summary(amounts) for value, amounts in groups.items()}

    def map_by_id(self, value):
        return {row.id: value(row) for row in self.rows}


def collect_pairs(df, *columns):
    return dict((df.select(*columns) if columns else df).collect())


def collect_sorted_ids(df):
    return sorted(row.id for row in df.collect())
