from shop_rules.tax.rates import add_tax


def test_function_from_a_namespace_package(run_in_worker):
    assert run_in_worker(add_tax) == 6
