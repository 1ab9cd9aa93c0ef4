"""What a suite can see of PySpark, as plain values that two runs can compare."""

import datetime as dt
import functools
import re
import threading

import pandas as pd
import random_dataframes
from pyspark.sql import functions as F
from pyspark.sql.functions import col


def describe_outcome(action):
    try:
        return repr(action())
    except Exception as error:
        error_names = re.findall(
            r"\[[A-Z_.]{6,}\]|\w+(?:Exception|Error)\b", str(error).split("\n\tat")[0]
        )
        return f"raised {type(error).__name__} {error_names}"


def get_plan_text(dataframe):
    text = dataframe._jdf.queryExecution().executedPlan().toString()
    return re.sub(r"#\d+|plan_id=\d+", "", text)


def observe_random_dataframe(seed, spark):
    dataframes = []

    def create_dataframe():
        dataframes.append(spark.createDataFrame(*random_dataframes.generate_arguments(seed)))
        return dataframes[0].schema.json()

    observed = [describe_outcome(create_dataframe)]
    for dataframe in dataframes:
        observed.append(describe_outcome(dataframe.select("*", F.spark_partition_id()).collect))
        observed.append(dataframe._jdf.queryExecution().toRdd().getNumPartitions())
        if observed[1].startswith("raised"):
            # An invalid row at the end need not fail a query that stops early.
            observed.append(describe_outcome(dataframe.first))
    return observed


def observe_joins(spark):
    small = spark.createDataFrame([(n, f"v{n}") for n in range(5)], "id long, v string")
    days = pd.DataFrame({"id": range(9), "at": pd.date_range(dt.date(2021, 3, 10), periods=9)})
    joined = spark.createDataFrame(days).join(small, "id").withColumn("r", F.rand(1))
    statistics = small._jdf.queryExecution().optimizedPlan().stats().toString()
    return statistics, get_plan_text(joined), joined.collect()


def observe_rdd_ids(spark):
    before = spark.sparkContext.emptyRDD().id()
    spark.createDataFrame([(1,)])
    return spark.sparkContext.emptyRDD().id() - before


def observe_query_contexts(spark):
    observed = []

    def divide():
        ratio = col("id").between(0, 1).cast("int") / F.lit(0)
        cast = F.expr("'x'").cast("int")
        for failing in (ratio, cast, F.expr("1 div 0"), col("absent")):
            try:
                spark.range(1).select(failing).collect()
            except Exception as error:
                contexts = error.getQueryContext() if hasattr(error, "getQueryContext") else []
                # Further out, the two runs are called from different lines.
                observed.append([context.summary().splitlines()[:4] for context in contexts])

    divide()
    spark.conf.set("spark.sql.stackTracesInDataFrameContext", "2")
    divide()
    thread = threading.Thread(target=lambda: (spark.createDataFrame([(1,)]), divide()))
    thread.start()
    thread.join()
    spark.conf.unset("spark.sql.stackTracesInDataFrameContext")
    return observed


def observe_call_site(spark):
    from pyspark.traceback_utils import SCCallSiteSync

    spark.sparkContext.setJobGroup("site", "")
    spark.range(1).collect()
    spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty()
    tracker = spark.sparkContext.statusTracker()
    (stage,) = tracker.getJobInfo(*tracker.getJobIdsForGroup("site")).stageIds
    return tracker.getStageInfo(stage).name, SCCallSiteSync(None)._call_site


def observe_list_arguments(spark):
    text = spark._jvm.java.util.Objects.toString
    samples = [
        [],
        (1, 2**40, 0.5, True, None),
        ["", "e", "a\nb\\n\r", "😀"],
        [[1], {2: 3}],
        [2**70],
    ]
    return [describe_outcome(functools.partial(text, sample)) for sample in samples]


def observe_name_lookups(spark):
    from py4j.java_gateway import java_import

    jvm = spark.sparkContext._gateway.new_jvm_view()
    observed = [type(jvm.ArrayDeque).__name__, describe_outcome(lambda: jvm.java.lang.Math.absent)]
    java_import(jvm, "java.sql.*")
    observed.append(jvm.Date._fqn)
    java_import(jvm, "java.util.Date")
    java_import(jvm, "java.util.ArrayDeque")
    return [*observed, jvm.Date._fqn, jvm.ArrayDeque._fqn, jvm.java.lang.Integer.MAX_VALUE]


def observe_accumulator(spark):
    total = spark.sparkContext.accumulator(0)
    spark.createDataFrame([(n,) for n in range(9)]).foreach(lambda row: total.add(row[0]))
    return total.value


def list_observers(seeds):
    observers = [
        observe_joins,
        observe_rdd_ids,
        observe_query_contexts,
        observe_call_site,
        observe_list_arguments,
        observe_name_lookups,
        observe_accumulator,
    ]
    dataframes = {
        f"dataframe{seed}": functools.partial(observe_random_dataframe, seed) for seed in seeds
    }
    return {observe.__name__: observe for observe in observers} | dataframes
