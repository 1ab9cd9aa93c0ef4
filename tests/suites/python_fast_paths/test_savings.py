"""That each path does act, counted rather than timed, and copes with what suites do to PySpark."""

import contextlib
import gc
import os
import select
import threading
import time
from socketserver import TCPServer
from unittest import mock

import pytest
from py4j.clientserver import ClientServerConnection
from pyspark.sql import SparkSession
from pyspark.sql import functions as F


@contextlib.contextmanager
def round_trips():
    sent = []
    send = ClientServerConnection.send_command

    def record(connection, command):
        sent.append(command)
        return send(connection, command)

    with mock.patch.object(ClientServerConnection, "send_command", record):
        yield sent


@pytest.fixture
def spark(start):
    return start()


def check_savings(spark):
    def build():
        return F.coalesce(*[F.col("id") + n for n in range(10)])

    build()
    with round_trips() as sent:
        build()
    assert len([command for command in sent if "\nrelease\n" not in command]) == 23
    frame = spark.createDataFrame([(1,), (2,)])
    assert "PythonRDD[" not in frame._jdf.queryExecution().toRdd().toDebugString()
    assert [row[0] for row in frame.collect()] == [1, 2]


def test_one_round_trip_for_each_column_and_no_worker(spark):
    check_savings(spark)


def test_dropped_handles_are_released_together(spark):
    from py4j.java_gateway import JavaMember
    from py4j.protocol import Py4JError

    handles = [spark._jvm.java.lang.Object() for _ in range(200)]
    kept = handles[0]
    use_last = JavaMember("hashCode", None, handles[-1]._target_id, kept._gateway_client)
    with round_trips() as sent, pytest.raises(Py4JError, match="does not exist"):
        handles.clear()
        for _ in range(200):
            use_last()
            time.sleep(0.1)
    assert len([command for command in sent if "hashCode" not in command]) < 10
    assert kept.equals(kept)


def test_workers_import_from_a_folder(spark):
    def origin(_):
        import pyspark

        return os.path.isfile(pyspark.__file__)

    assert spark.sparkContext.parallelize([0], 1).map(origin).collect() == [True]


def test_workers_freeze_pysparks_own_objects(spark):
    frozen_counts = spark.sparkContext.parallelize([0], 1).map(lambda _: gc.get_freeze_count())
    assert frozen_counts.first() > 10_000


def test_mocks_see_the_calls_they_would(spark):
    import pyspark

    with mock.patch.object(SparkSession, "getActiveSession", return_value=None) as active:
        column = F.lit(1) + 1
    assert active.called != pyspark.__version__.startswith("3.")
    with mock.patch.object(type(column), "alias", return_value="mocked"):
        assert column.alias("a") == "mocked"
    with mock.patch.object(spark.sparkContext, "parallelize") as parallelize:
        parallelize.return_value._to_java_object_rdd.side_effect = KeyError
        with pytest.raises(KeyError):
            spark.createDataFrame([(1,)])
    check_savings(spark)


@pytest.mark.parametrize("is_connected", [False, True])
def test_stop_wakes_the_accumulator_server(start, is_connected, capfd):
    start().stop()
    serve_forever, select_ready, create_poller = TCPServer.serve_forever, select.select, select.poll

    def create_slow_poller():
        poller = create_poller()
        return mock.Mock(wraps=poller, poll=lambda _: poller.poll())

    # With no poll timeout, stock's stop() would never return.
    with (
        mock.patch.object(TCPServer, "serve_forever", lambda self: serve_forever(self, None)),
        mock.patch("pyspark.accumulators.select") as polling,
    ):
        polling.configure_mock(POLLIN=select.POLLIN, POLLHUP=select.POLLHUP)
        polling.select = lambda *args: select_ready(*args[:3])
        polling.poll = create_slow_poller
        context = start().sparkContext
        server, total = context._accumulatorServer, context.accumulator(0)
        if is_connected:
            context.parallelize([1, 2]).foreach(total.add)
        stopper = threading.Thread(target=SparkSession.active().stop, daemon=True)
        stopper.start()
        stopper.join(60)
    assert not stopper.is_alive() and server.fileno() == -1
    assert total.value == (3 if is_connected else 0)
    assert "Traceback" not in capfd.readouterr().err
