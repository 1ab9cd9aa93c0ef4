def test_nested_leak(spark):
    spark.range(2).cache()
