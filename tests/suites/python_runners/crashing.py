import unittest

import shop


class Crashing(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.spark = shop.get_session()

    def test_a_halts_the_jvm(self):
        self.spark._jvm.java.lang.Runtime.getRuntime().halt(137)

    def test_b_counts(self):
        self.assertEqual(self.spark.range(3).count(), 3)


class Leaking(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        shop.get_session().range(4).cache().count()

    def test_fails_in_a_subtest(self):
        with self.subTest():
            self.fail()
