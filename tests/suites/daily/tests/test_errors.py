import time

from pyspark.sql import SparkSession

# At import, so that a busy machine's start-up does not count against the first test's timeout.
SparkSession.builder.master("local[2]").getOrCreate().range(1).count()


def test_analysis_error(spark):
    spark.conf.set("spark.sql.session.timeZone", "Asia/Kolkata")
    spark.range(1).select("no_such_column")


def test_task_error(spark):
    spark.range(1).selectExpr("reflect('java.lang.Integer', 'parseInt', 'x' || id)").collect()


def test_hangs_in_a_job(spark):
    spark.range(10**14).selectExpr("sum(id % 7)").collect()


def test_hangs_in_a_stream(spark):
    spark.readStream.format("rate").load().writeStream.format("noop").start().awaitTermination()


def test_hangs_in_python(spark):
    time.sleep(600)


def test_runs_after_the_timeouts(spark):
    assert spark.streams.active == []
    assert spark.range(4).count() == 4
