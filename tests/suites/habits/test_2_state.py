"""A comment marks each line that leaves state."""

import glob
import os


def test_leaves_state(spark):
    spark.conf.set("spark.sql.shuffle.partitions", "7")  # leaves Setting
    spark.sql("CREATE TABLE stays (n INT) USING csv")  # leaves Table


def test_state_is_left_alone(spark):
    assert spark.conf.get("spark.sql.shuffle.partitions") == "7"
    assert spark.catalog.tableExists("stays")
    assert glob.glob("../*/spark-warehouse/stays")


def test_manually_restored_state_is_no_leftover(spark):
    key = "spark.sql.caseSensitive"
    before = spark.conf.get(key)
    spark.conf.set(key, "true")
    spark.conf.set(key, before)
    spark.range(1).createTempView("brief")
    spark.catalog.dropTempView("brief")
    spark.newSession().range(1).createTempView("in_a_throwaway_session")


def test_a_builder_that_joins_the_session_leaves_nothing(spark):
    assert spark.builder.appName("another").master("local[3]").getOrCreate() is spark


def test_what_a_library_sets_for_itself_is_no_leftover(spark):
    from pyspark.ml.feature import SQLTransformer

    assert SQLTransformer(statement="SET of.a.library=1").transform(spark.range(1)).count() == 1


def test_users_options_are_kept(spark):
    assert spark._jvm.System.getProperty("users.option") == "kept"
    assert spark.conf.get("spark.sql.ui.retainedExecutions") == "7"
    assert os.environ["JAVA_TOOL_OPTIONS"] == "-Dusers.option=kept"


def test_no_ui_until_requested_and_only_loopback(spark):
    assert spark._jsc.sc().ui().isEmpty()
    assert spark.conf.get("spark.driver.bindAddress") == "127.0.0.1"
