def test_starts_clean_and_leaves_state(spark):
    java = spark._jvm.java.lang
    assert spark._jsparkSession.sharedState().cacheManager().isEmpty()
    assert spark.sql("SHOW TABLES").collect() == []
    assert spark.conf.get("left.behind", None) is None
    assert java.System.setProperty("left.behind", "yes") is None
    spark.conf.set("left.behind", "yes")
    spark.range(9).cache().createTempView("a_view")
    spark.sql("CREATE TABLE a_table (n INT) USING csv")
    assert spark.table("a_view").count() == 9
