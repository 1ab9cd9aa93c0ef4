def add_tax(price):
    return price * 2
