def test_spark_is_their_session(spark):
    assert spark.sparkContext.appName == "theirs"
    spark.range(1).createTempView("kept")


def test_their_state_stays(spark, spark_session, spark_context):
    assert spark is spark_session and spark_context.master == "local[1]"
    assert spark_session.catalog.tableExists("kept")
