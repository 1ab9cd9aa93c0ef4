def test_revenue_by_customer(spark):
    orders = spark.createDataFrame([(1, 30), (1, 12), (2, 5)], "customer int, amount int")
    customers = spark.createDataFrame([(1, "north"), (2, "south")], "customer int, region string")
    revenue = orders.join(customers, "customer").groupBy("region").sum("amount")
    assert dict(revenue.collect()) == {"north": 42, "south": 5}
