from pyspark.sql import SparkSession


def test_checkpoint_beside_the_plugin():
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.plugins", "dev.stoker.StokerPlugin")
        .config("spark.stoker.broadcastLimit", "0")
        .getOrCreate()
    )
    spark.sparkContext.setCheckpointDir("checkpoints")
    df = spark.range(3).checkpoint()
    assert df.join(spark.range(2).hint("broadcast"), "id").count() == 2
