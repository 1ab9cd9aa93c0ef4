import pytest

recorded = {"setups": 0}


@pytest.fixture(scope="module")
def shared(spark):
    recorded["setups"] += 1
    spark.range(3).createTempView("shared")


def get_presence_by_kind(spark):
    return {
        "cache": spark.range(5).storageLevel.useMemory,
        "view": spark.catalog.tableExists("a_view"),
        "table": spark.catalog.tableExists("a_table"),
        "function": spark.catalog.functionExists("a_function"),
        "setting": spark.conf.get("own.key", None) is not None,
        "marker": spark.conf.get("marked.key", None) == "true",
    }


@pytest.mark.spark_settings({"marked.key": True})
def test_makes_state(spark, shared):
    recorded["context"] = spark.sparkContext.applicationId
    spark.range(5).cache()
    spark.range(6).createTempView("a_view")
    spark.sql("CREATE TABLE a_table (n INT) USING csv")
    spark.udf.register("a_function", lambda: 1, "int")
    spark.conf.set("own.key", "1")
    spark.range(7).checkpoint(eager=False)
    assert all(get_presence_by_kind(spark).values())


def test_finds_only_the_modules(spark, shared):
    assert not any(get_presence_by_kind(spark).values())
    assert spark.catalog.tableExists("shared")
    assert spark.sparkContext.applicationId == recorded["context"]
    assert spark.conf.get("spark.sql.shuffle.partitions") == "3"
    assert spark.sparkContext.getConf().get("spark.driver.maxResultSize") == "200m"


@pytest.mark.spark_budget(jobs=0, plan_size=100)
def test_over_budget(spark):
    spark.range(2).collect()


@pytest.mark.spark_budget(job=1)
def test_unknown_limit(spark):
    pass


@pytest.mark.spark_settings("own.key=1")
def test_not_a_dict(spark):
    pass


@pytest.mark.allow_finding("cache-leak")
def test_no_reason(spark):
    pass


@pytest.mark.spark_settings({"spark.master": "local[1]"})
def test_static_setting(spark, shared):
    assert spark.sparkContext.defaultParallelism == 1
    assert spark.catalog.tableExists("shared") and recorded["setups"] == 2


def test_plain_again(spark):
    assert spark.sparkContext.defaultParallelism == 2
    assert spark.sparkContext.parallelize([1, 2]).map(lambda n: n + 1).collect() == [2, 3]
