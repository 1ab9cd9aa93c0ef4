def with_tax(price):
    taxed = price * 2
    return taxed


def never_called():
    return None
