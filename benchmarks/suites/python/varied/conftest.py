import pytest
from shop_data import Shop


@pytest.fixture(params=range(4))
def shop(spark, request):
    return Shop(spark, request.param)


@pytest.fixture
def one_shop(spark):
    return Shop(spark, 1)
