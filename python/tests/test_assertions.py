import dataclasses
import pickle
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pyspark
import pytest
from pyspark.sql import Observation, Row
from pyspark.sql import functions as F
from stoker import (
    Mismatch,
    assert_column_equal,
    assert_frame_equal,
    assert_rdd_equal,
    assert_schema_equal,
    frame,
    run_stream,
    stream_input,
)
from stoker._assertions import terminal


def get_mismatch_message(assertion, *arguments, **options):
    with pytest.raises(Mismatch) as failure:
        assertion(*arguments, **options)
    return str(failure.value)


def test_importing_stoker_does_not_import_pyspark():
    code = "import sys; from stoker import assert_frame_equal; sys.exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_frame_converts_rows_like_create_dataframe(session):
    schema = (
        "i int, l bigint, d double, m decimal(6,2), s string, b binary, day date, at timestamp,"
        " ntz timestamp_ntz, span interval day to second, xs array<struct<k int>>,"
        " by_day map<date,array<float>>, flag boolean"
    )
    rows = [
        (
            *(1, 2**62 + 1, float("nan"), Decimal("1.50"), "null | \U0001f525\n", b"\0\xff"),
            date(1500, 2, 28),
            datetime(2024, 10, 27, 0, 30, 0, 1, timezone.utc),
            datetime(2024, 3, 31, 2, 30),
            timedelta(microseconds=-1),
            [Row(k=1), None],
            {date(2024, 1, 1): [0.1, float("-inf")]},
            True,
        ),
        (None,) * 13,
    ]
    assert_frame_equal(frame(session, rows, schema), session.createDataFrame(rows, schema))


@pytest.mark.parametrize(
    ("schema", "actual", "expected", "option"),
    [
        ("x double", [(1.0,)], [(1.05,)], {"atol": 0.1}),
        ("x decimal(9,2)", [("1000000.00",)], [("1000009.99",)], {"rtol": 1e-5}),
        ("x timestamp", [("2024-01-01",)], [("2024-01-02",)], {"time_tolerance": timedelta(1)}),
        ("x array<int>", [([1, 2],)], [([2, 1],)], {"ignore_array_order": True}),
        ("x struct<a int, b int>", [((1, 2),)], [((1, 3),)], {"ignore_columns": "x.b"}),
    ],
)
def test_difference_passes_only_with_option(session, schema, actual, expected, option):
    actual = frame(session, actual, schema)
    assert "1 row changed" in get_mismatch_message(assert_frame_equal, actual, expected)
    assert_frame_equal(actual, expected, **option)


def test_order_and_schema_options(session):
    two_rows = frame(session, "a: int | b: int \n 1 | 1 \n 2 | 2")
    swapped = "b | a \n 2 | 2 \n 1 | 1"
    assert "column order" in get_mismatch_message(assert_frame_equal, two_rows, swapped)
    assert_frame_equal(two_rows, swapped, ignore_column_order=True)
    assert "a different order" in get_mismatch_message(
        assert_frame_equal, two_rows, [(2, 2), (1, 1)], check_row_order=True
    )
    strict = "a int not null, b int comment 'x'"
    assert_schema_equal(two_rows, strict)
    assert "~ a:" in get_mismatch_message(
        assert_schema_equal, two_rows.schema, strict, check_nullability=True
    )
    assert "~ b:" in get_mismatch_message(
        assert_schema_equal, two_rows, strict, check_metadata=True
    )
    assert "1 of 2 rows" in get_mismatch_message(
        assert_column_equal, two_rows.withColumn("b", F.lit(1)), "a", "b"
    )


def test_distributed_comparison_leaves_session_state_unchanged(session):
    def capture_session_state():
        context = session.sparkContext
        return (
            session.sql("set").collect(),
            sorted(context.getConf().getAll()),
            context._jsc.getPersistentRDDs().size(),
            context._jsc.sc().listJars().size(),
            session._jsparkSession.sessionState().catalog().getTempViewNames().size(),
        )

    before = capture_session_state()
    numbers = session.range(0, 100_000, 1, 2)
    message = get_mismatch_message(assert_frame_equal, numbers.where("id != 77777"), numbers)
    assert message.splitlines()[-1] == "- 77777"
    assert capture_session_state() == before


def test_assertion_completes_observations(session):
    observation = Observation()
    assert_frame_equal(session.range(2).observe(observation, F.count("*").alias("n")), [(0,), (1,)])
    assert observation.get == {"n": 2}


def test_assertion_makes_one_py4j_call(session, monkeypatch):
    single_row = frame(session, "id \n a")
    client = session.sparkContext._gateway._gateway_client
    send_command, commands = client.send_command, []

    def record_command(command, *args, **kwargs):
        if not command.startswith("m\n"):  # Skips releases of earlier tests' handles.
            commands.append(command)
        return send_command(command, *args, **kwargs)

    monkeypatch.setattr(client, "send_command", record_command)
    assert_frame_equal(single_row, [("a",)])
    assert len(commands) == 1


def test_query_failure_propagates_as_spark_exception(session):
    with pytest.raises(Exception, match="query failed") as failure:
        assert_frame_equal(session.range(1).select(F.raise_error("query failed")), [])
    assert not isinstance(failure.value, Mismatch)


def test_rdds_compare_python_values(session):
    @dataclasses.dataclass
    class Point:
        x: float

    timestamp = datetime(2024, 1, 1, 0, 0, 0, 1)
    elements = [
        ("a", {(1, 2): {3}}, timestamp, 2**70, Decimal("1.0"), b"x"),
        Point(1.0),
        None,
        1,
        1,
    ]
    rdd = session.sparkContext.parallelize(elements)
    assert_rdd_equal(rdd, [1, Point(1.01), 1, None, elements[0]], atol=0.1)
    later = ("a", {(1, 2): {3}}, timestamp.replace(microsecond=2), 2**70, Decimal(1), b"x")
    message = get_mismatch_message(assert_rdd_equal, rdd, [later, *elements[1:]])
    assert "value._3: expected 2024-01-01 00:00:00.000002 but was" in message


@pytest.mark.skipif(pyspark.__version__ < "4", reason="Variant requires Spark 4")
def test_variants_from_python_values(session):
    parsed = session.sql("""select parse_json('{"b": [1, null], "a": 1.5}') v""")
    assert_frame_equal(parsed, [({"a": 1.5, "b": [1, None]},)])
    assert 'v["b"][0]: expected 2' in get_mismatch_message(
        assert_frame_equal, parsed, [('{"a":1.5,"b":[2,null]}',)]
    )


def test_run_stream_stops_on_exit_and_creates_no_temp_view(session):
    numbers = stream_input(session, "n int")
    with run_stream(numbers.frame.where("n > 1")) as stream:
        assert_frame_equal(stream.feed(numbers, frame(session, [(1,), (2,)], "n int")), [(2,)])
        assert session._jsparkSession.sessionState().catalog().getTempViewNames().isEmpty()
    with pytest.raises(ValueError, match="the stream is closed"):
        stream.feed(numbers, [(3,)])
    with pytest.raises(ValueError, match="actual is a streaming DataFrame"):
        assert_frame_equal(numbers.frame, [])


def test_mismatch_retains_both_sides_after_pickling(session):
    with pytest.raises(Mismatch) as failure:
        assert_frame_equal(frame(session, "id: int \n 1"), [(2,)])
    assert type(failure.value).__module__ == "stoker"
    copy = pickle.loads(pickle.dumps(failure.value))
    assert (copy.actual, copy.expected) == ("{id: 1}", "{id: 2}")


def test_diff_uses_terminal_width_and_color(session, monkeypatch):
    wide = frame(session, [("x" * 300,)], "text string")
    monkeypatch.setattr(terminal, "_cached_terminal", None)
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: False)
    uncolored = get_mismatch_message(assert_frame_equal, wide, [])
    assert "\033" not in uncolored and max(map(len, uncolored.splitlines())) == 52
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\033[32m+ " in get_mismatch_message(assert_frame_equal, wide, [])
    monkeypatch.setenv("NO_COLOR", "1")
    assert get_mismatch_message(assert_frame_equal, wide, []) == uncolored


@pytest.mark.parametrize(
    ("expected", "options", "error", "message"),
    [
        ([(1,)], {"checkRowOrder": True}, TypeError, "the closest match is 'check_row_order'"),
        ([(1,)], {"atol": "1"}, TypeError, "Option atol must be of type float, got '1'."),
        ([(1,)], {"atol": float("nan")}, ValueError, "must be finite and at least 0, got NaN."),
        ([(1,)], {"time_tolerance": 1}, TypeError, "must be of type timedelta, got 1."),
        ([(1,)], {"ignore_columns": ["idd"]}, ValueError, "Unknown column 'idd'"),
        ([(1.5,)], {}, ValueError, "Row 1, column id: 1.5 is not a value of type int."),
        ([1], {}, ValueError, "Row 1: 1 is not a row"),
        ({"id": [1]}, {}, TypeError, "expected must be a text table or a list, got dict."),
        (None, {}, TypeError, "got NoneType."),
    ],
)
def test_invalid_input_raises_single_line_error(session, expected, options, error, message):
    with pytest.raises(error) as failure:
        assert_frame_equal(frame(session, "id: int \n 1"), expected, **options)
    assert message in str(failure.value) and "\n" not in str(failure.value)
