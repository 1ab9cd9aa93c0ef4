import os


def test_class_is_current(spark):
    assert spark._jvm.shop.Version.get() == int(os.environ["PYTEST_EXPECTED"])
