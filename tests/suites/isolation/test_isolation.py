"""Passes only if each test's state is gone in the next, and what is not its own stays."""

import os
import sys
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

recorded = {}
HIVE = bool(os.environ.get("WITH_HIVE"))


@pytest.fixture(scope="session")
def spark():
    os.environ["PYSPARK_PYTHON"] = sys.executable
    builder = SparkSession.builder.master("local[2]")
    return (builder.enableHiveSupport() if HIVE else builder).getOrCreate()


def get_listener_bus(spark):
    return spark._jsc.sc().listenerBus()


def capture_state(spark):
    manager = spark._jsparkSession.listenerManager()
    return {
        "rdds": spark._jsc.getPersistentRDDs().size(),
        "no cached plans": spark._jsparkSession.sharedState().cacheManager().isEmpty(),
        "databases": sorted(row[0] for row in spark.sql("SHOW DATABASES").collect()),
        "tables": sorted(row[1] for row in spark.sql("SHOW TABLES IN default").collect()),
        "global views": sorted(row[1] for row in spark.sql("SHOW TABLES IN global_temp").collect()),
        "functions": sorted(row[0] for row in spark.sql("SHOW USER FUNCTIONS").collect()),
        "database": spark.catalog.currentDatabase(),
        "settings": [spark.conf.get(key, None) for key in ("own.key", "spark.sql.caseSensitive")],
        "streams": len(spark.streams.active),
        "listeners": sum(
            "StatsReport" in str(listener)
            for listener in get_listener_bus(spark).listeners().toArray()
        ),
        "query listeners": len(manager.listListeners()),
        "checkpoint directory": spark.sparkContext.getCheckpointDir(),
    }


def test_makes_every_kind_of_state(spark, tmp_path):
    before = recorded["before"] = capture_state(spark)
    spark.range(5).cache().count()
    spark.sparkContext.emptyRDD().cache()
    spark.range(6).createTempView("a_view")
    spark.range(7).createGlobalTempView("a_global_view")
    spark.udf.register("a_function", lambda: 1, "int")
    spark.sql("CREATE FUNCTION lasting AS 'java.lang.Object'")
    spark.sql("CREATE DATABASE shop")
    spark.range(8).write.saveAsTable("shop.orders")
    spark.sql("CREATE TABLE a_table (n INT) USING csv")
    spark.sql("ALTER TABLE a_table RENAME TO renamed")
    spark.sql("CREATE VIEW lasting_view AS SELECT 1")
    recorded["files"] = spark.table("shop.orders").inputFiles()
    spark.conf.set("own.key", "1")
    spark.sql("SET spark.sql.caseSensitive=true")
    spark.readStream.format("rate").load().writeStream.format("noop").start()
    spark._jsc.sc().addSparkListener(spark._jvm.org.apache.spark.scheduler.StatsReportListener())
    spark._jsparkSession.listenerManager().register(create_query_listener(spark))
    spark.sparkContext.setCheckpointDir(str(tmp_path / "checkpoints"))
    recorded["checkpointed"] = spark.range(9).checkpoint(), spark.range(10).localCheckpoint()
    recorded["checkpoints"] = list(tmp_path.glob("checkpoints/*/rdd-*"))
    spark.sql("USE shop")
    after = capture_state(spark)
    assert [kind for kind in before if before[kind] == after[kind]] == []
    assert recorded["files"] and recorded["checkpoints"]


def create_query_listener(spark):
    from pyspark.java_gateway import ensure_callback_server_started

    class Listener:
        def onSuccess(self, *args):
            pass

        onFailure = onSuccess

        def equals(self, other):
            return True

        class Java:
            implements = ("org.apache.spark.sql.util.QueryExecutionListener",)

    ensure_callback_server_started(spark.sparkContext._gateway)
    return Listener()


def test_finds_none_of_it(spark):
    assert capture_state(spark) == recorded["before"]
    files = [Path(name.removeprefix("file:")) for name in recorded["files"]]
    files += recorded["checkpoints"]
    assert [file for file in files if file.exists()] == []


class TestWhatBelongsToTheClass:
    @pytest.fixture(scope="class", autouse=True)
    def shared(self, spark):
        spark.range(3).cache().createTempView("shared")
        spark.range(4).createTempView("dropped")
        spark.range(5).write.saveAsTable("shared_table")
        spark.conf.set("own.key", "class")

    def test_changes_it(self, spark):
        assert spark.table("shared").count() == 3
        spark.catalog.dropTempView("dropped")
        spark.range(6).write.mode("overwrite").saveAsTable("shared_table")
        spark.conf.set("own.key", "test")

    def test_still_has_it(self, spark):
        assert spark.catalog.isCached("shared")
        assert spark.table("dropped").count() == 4
        assert spark.catalog.tableExists("shared_table")
        assert spark.conf.get("own.key") == "class"


def test_class_state_is_removed_after_the_class(spark):
    assert capture_state(spark) == recorded["before"]


def test_uses_storage_of_its_own(spark, tmp_path):
    recorded["outside"] = tmp_path
    spark.range(2).write.option("path", str(tmp_path / "external")).saveAsTable("external")
    spark.sql(f"CREATE DATABASE elsewhere LOCATION '{tmp_path}/database'")
    spark.range(2).write.saveAsTable("elsewhere.managed")


def test_that_storage_is_untouched(spark):
    assert not spark.catalog.tableExists("external")
    assert spark.read.parquet(str(recorded["outside"] / "external")).count() == 2
    assert spark.table("elsewhere.managed").count() == 2


class TestCheckpointsOfAFixture:
    @pytest.fixture(scope="class")
    def shared(self, spark, tmp_path_factory):
        spark.sparkContext.setCheckpointDir(str(tmp_path_factory.mktemp("checkpoints")))
        rdds = [spark.range(3)._jdf.toJavaRDD() for _ in range(2)]
        return spark.range(10).checkpoint(eager=False), *rdds

    @pytest.mark.parametrize("use", ["first", "second"])
    def test_outlive_the_test_that_writes_them(self, shared, use):
        lazily_checkpointed, reliable_rdd, local_rdd = shared
        reliable_rdd.checkpoint()
        local_rdd.rdd().localCheckpoint()
        assert len(lazily_checkpointed.collect()) == 10
        assert (reliable_rdd.count(), local_rdd.count()) == (3, 3)
