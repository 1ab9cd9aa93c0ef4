import unittest

import shop


class A_WithoutSpark(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(1 + 1, 2)


class B_Starving(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.shops = shop.get_session().range(5).cache()

    @classmethod
    def tearDownClass(cls):
        cls.shops.unpersist()

    def test_daily_events(self):
        for day in range(8):
            with self.subTest(day):
                self.assertEqual(shop.load_daily_events(day).persist().count(), 1_000_000)

    def test_price_lookup(self):
        self.assertEqual(shop.sum_label_lengths(750_000), 750_000 * 128)

    @unittest.skip("Not applicable.")
    def test_skipped(self):
        pass
