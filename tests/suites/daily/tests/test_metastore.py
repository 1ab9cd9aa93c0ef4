from pyspark.sql import SparkSession


def test_opens_the_metastore():
    spark = SparkSession.builder.master("local[1]").enableHiveSupport().getOrCreate()
    assert spark.sql("SHOW DATABASES").first()[0] == "default"
