"""The first test makes one of the watchdog's checks throw. The second needs its timeout."""

import time


def test_breaks_a_check(spark):
    scheduler = spark._jsc.sc().dagScheduler()
    field = scheduler.getClass().getDeclaredField("eventProcessLoop")
    field.setAccessible(True)
    event_loop = field.get(scheduler)
    field.set(scheduler, None)
    time.sleep(2)
    field.set(scheduler, event_loop)
    assert spark.range(3).count() == 3


def test_hangs(spark):
    assert spark.range(1 << 60).selectExpr("sum(hash(id))").first()
