"""Loops that materialize each iteration. Each yields after an iteration, and checks its result."""

from collections.abc import Callable, Iterator
from functools import partial

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

Materializer = Callable[[DataFrame], DataFrame]


def add_columns(
    spark: SparkSession, iteration_count: int, row_count: int, materialize: Materializer
) -> Iterator[None]:
    """Adds a column and filters. Spark 4 would skip adaptive execution for so simple a plan."""
    spark.conf.set("spark.sql.adaptive.forceApply", "true")
    df = spark.range(row_count)
    for index in range(iteration_count):
        df = materialize(df.withColumn(f"c{index}", F.col("id") + index))
        df = df.filter(F.col(f"c{index}").isNotNull())
        assert df.count() == row_count
        yield
    spark.conf.unset("spark.sql.adaptive.forceApply")
    largest = df.agg(F.max(f"c{iteration_count - 1}")).collect()[0][0]
    assert largest == row_count + iteration_count - 2


def apply_union_step(labels: DataFrame, row_count: int) -> DataFrame:
    messages = labels.select(((F.col("id") + 1) % row_count).alias("id"), "label")
    return labels.unionByName(messages).groupBy("id").agg(F.min("label").alias("label"))


def apply_join_step(labels: DataFrame, row_count: int) -> DataFrame:
    is_successor = F.col("a.id") == (F.col("b.id") + 1) % row_count
    pairs = labels.alias("a").join(labels.alias("b"), is_successor)
    return pairs.select("a.id", F.least("a.label", "b.label").alias("label"))


def propagate_labels(
    apply_step: Callable[[DataFrame, int], DataFrame],
    spark: SparkSession,
    iteration_count: int,
    row_count: int,
    materialize: Materializer,
) -> Iterator[None]:
    """Propagates the minimum label around a ring, by one node in each iteration."""
    labels = spark.range(row_count).withColumn("label", F.col("id"))
    for _ in range(iteration_count):
        updated = materialize(apply_step(labels, row_count))
        updated.count()
        labels.unpersist()
        labels = updated
        yield
    is_expected = F.col("label") == F.greatest(F.lit(0), F.col("id") - iteration_count)
    assert labels.filter(is_expected).count() == row_count


def jump_pointers(
    spark: SparkSession, iteration_count: int, row_count: int, materialize: Materializer
) -> Iterator[None]:
    hops = materialize(spark.range(row_count).selectExpr("id", f"(id + 1) % {row_count} as next"))
    for _ in range(iteration_count):
        hops.createOrReplaceTempView("hops")
        hops = materialize(
            spark.sql("select a.id, b.next from hops a join hops b on a.next = b.id")
        )
        assert hops.count() == row_count
        yield
    assert hops.where("id = 0").collect()[0].next == 2**iteration_count % row_count


def search_breadth_first(
    spark: SparkSession, iteration_count: int, row_count: int, materialize: Materializer
) -> Iterator[None]:
    edges = materialize(spark.range(row_count).selectExpr("id as source", "id + 1 as target"))
    frontier = visited = materialize(spark.range(1))
    for _ in range(iteration_count):
        reached = frontier.join(edges, F.col("id") == F.col("source")).selectExpr("target as id")
        frontier = materialize(reached.distinct().join(visited, "id", "left_anti"))
        visited = materialize(visited.union(frontier))
        assert frontier.count() == 1
        yield
    assert visited.count() == iteration_count + 1


SHAPES: dict[str, Callable[[SparkSession, int, int, Materializer], Iterator[None]]] = {
    "columns": add_columns,
    "union": partial(propagate_labels, apply_union_step),
    "join": partial(propagate_labels, apply_join_step),
    "view self-join": jump_pointers,
    "breadth-first search": search_breadth_first,
}
