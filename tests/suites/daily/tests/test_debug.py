def test_fails(spark):
    assert spark.range(3).count() == 4
