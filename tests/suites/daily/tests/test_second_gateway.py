from pyspark.java_gateway import launch_gateway


def test_launches_a_second_jvm(spark):
    assert launch_gateway().jvm.java.lang.Math.abs(-1) == spark.range(1).count()
