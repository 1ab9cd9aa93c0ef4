import os
import re
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import functions as F
from queries import generate_query


def capture_outcome(action):
    """Returns the result of `action`, or the class of its error."""
    try:
        return action()
    except (PySparkException, Py4JJavaError) as error:
        return ["error", type(error).__name__, re.findall(r"\[([A-Z_.]{6,})]", str(error))[:1]]


def get_shuffle_sizes(df):
    """Returns the bytes per partition of the first shuffle, as reported to AQE."""
    plan = df._jdf.queryExecution().executedPlan().executedPlan()
    leaves = plan.collectLeaves()
    stage = leaves.head()
    while not stage.nodeName().startswith("ShuffleQueryStage"):
        stage = stage.plan().collectLeaves().head()
    arrays = df.sparkSession._jvm.java.util.Arrays
    return arrays.toString(stage.mapStats().get().bytesByPartitionId())


def get_block_directory(spark):
    return Path(spark._jvm.Probes.getBlockDirectory())


def count_shuffle_files(spark):
    return len(list(get_block_directory(spark).rglob("shuffle_*.data")))


def test_shuffles(spark, results, costs):
    for rows in (0, 30, 5_000, 30_000):
        df = spark.range(0, rows + 1, 1, 2).select("id", F.hex(F.hash("id")).alias("s"))
        df = df.repartition("s")
        results[rows] = [hash(tuple(row.id for row in df.collect())), get_shuffle_sizes(df)]
        costs[f"shuffle files after {rows} rows"] = count_shuffle_files(spark)


def test_shuffles_over_the_memory_limit(spark, results, costs):
    wide = F.concat(*(F.sha2((F.col("id") + n).cast("string"), 512) for n in range(7)))
    df = spark.range(0, 12_000, 1, 16).select("id", wide.alias("s")).repartition("id")
    before = count_shuffle_files(spark)
    df = df.select("id", F.crc32("s").alias("crc"), F.spark_partition_id())
    results["rows"] = [hash(tuple(map(tuple, df.collect()))), get_shuffle_sizes(df)]
    costs["shuffle files of 16 tasks"] = count_shuffle_files(spark) - before


def test_random_queries(spark, results):
    session = spark.newSession()
    first, last = map(int, os.environ["SEEDS"].split())
    for seed in range(first, last):
        text, settings = generate_query(seed)
        for key, value in settings.items():
            session.conf.set(key, value)
        spark.sparkContext.setJobGroup(f"seed {seed}", "")
        columns = "k, n, x, s, string(t), spark_partition_id(), monotonically_increasing_id()"
        rows = capture_outcome(session.sql(f"select {columns} from ({text})").collect)
        spark._jsc.sc().listenerBus().waitUntilEmpty()
        jobs = len(spark.sparkContext.statusTracker().getJobIdsForGroup(f"seed {seed}"))
        # Which jobs start before another one fails, or leaves AQE nothing to join, is a race.
        is_racy = rows[:1] in ([], ["error"]) or "range(0, 0," in text
        results[seed] = [rows, None if is_racy else jobs]


def test_closures(spark, results):
    closures = spark._jvm.Closures
    results["runs"] = [closures.run(spark._jsc, kind) for kind in ["plain", "unserializable"] * 2]
    results["returns"] = [closures.run(spark._jsc, kind) for kind in ["returning", "plain"] * 2]


def test_files(spark, results, costs, tmp_path):
    log = Path("commands.log")
    log.write_text("")
    spark.range(4).withColumn("p", F.col("id") % 2).write.partitionBy("p").csv(f"{tmp_path}/out")
    results["rows"] = sorted(spark.read.csv(f"{tmp_path}/out").collect())
    results["modes"] = sorted(oct(path.stat().st_mode) for path in tmp_path.rglob("*"))
    costs["commands"] = log.read_text().split()

    hadoop = spark._jvm.org.apache.hadoop.fs
    files = hadoop.FileSystem.getLocal(spark._jsc.hadoopConfiguration()).getRawFileSystem()
    (tmp_path / "plain file").write_text("")
    (tmp_path / "link").symlink_to("plain file")
    (tmp_path / "group").mkdir()
    (tmp_path / "group").chmod(0o2775)

    def set_permission(path, mode):
        files.setPermission(path, hadoop.permission.FsPermission(mode))
        status = files.getFileLinkStatus(path)
        attributes = [status.getPermission().toString(), status.getOwner(), status.getGroup()]
        return [*attributes, status.isSymlink(), os.stat(path.toString()).st_mode]

    for name in ("plain file", "link", "group", "out", "missing"):
        for mode in ("640", "1777", "755"):
            path = hadoop.Path(f"{tmp_path}/{name}")
            results[f"{name} {mode}"] = capture_outcome(lambda: set_permission(path, mode))  # noqa: B023


def test_hadoop_confs(spark, results):
    jvm = spark._jvm
    for attempt in range(2):
        conf = jvm.org.apache.hadoop.conf.Configuration()
        conf.set("mine", "välue", "a söurce")
        written = jvm.java.io.ByteArrayOutputStream()
        conf.write(jvm.java.io.DataOutputStream(written))
        copy = jvm.org.apache.hadoop.conf.Configuration(False)
        data = written.toByteArray()
        copy.readFields(jvm.java.io.DataInputStream(jvm.java.io.ByteArrayInputStream(data)))
        keys = ("mine", "io.file.buffer.size")
        sources = [[copy.get(key), *copy.getPropertySources(key)] for key in keys]
        results[attempt] = [data.hex(), copy.size(), sources]


def test_session_classes(spark, results):
    if spark.version >= "4":
        session = spark.newSession()
        session.range(3).selectExpr("id * 17").collect()
        session._jsparkSession.addArtifact(os.path.abspath("artifact/Twice.class"))
        results["twice 2"] = spark._jvm.Closures.callInTask(session._jsparkSession, "Twice")


def test_code_cache(spark, results, costs):
    compiled = spark._jvm.org.apache.spark.metrics.source.CodegenMetrics
    for _ in range(2):
        before = compiled.METRIC_GENERATED_CLASS_BYTECODE_SIZE().getCount()
        results["rows"] = spark.newSession().range(3).selectExpr("id * 31 + 5").collect()
        costs.setdefault("classes compiled", []).append(
            compiled.METRIC_GENERATED_CLASS_BYTECODE_SIZE().getCount() - before
        )
    results["the suite's own class"] = spark._jvm.Closures.readBeanId(spark._jsparkSession)


def test_projections(spark, results, costs):
    """Many tasks build projections that are equal, nearly equal, or have state of their own."""
    df = spark.range(0, 24, 1, 12)
    session = df.sparkSession
    session.conf.set("spark.sql.codegen.wholeStage", "false")
    expressions = [
        "0.0d",
        "-0.0d",
        "'a'",
        "'A'",
        "1.50",
        "1.5",
        "rand(7)",
        "id * 2",
        "string(id) || 'x'",
    ]
    expressions += [
        "monotonically_increasing_id()",
        "from_unixtime(id)",
        "regexp_replace(id, '1', 'i')",
    ]
    for text in expressions:
        results[text] = repr(df.selectExpr(text).collect())
    for zone in ("UTC", "Asia/Tokyo"):
        session.conf.set("spark.sql.session.timeZone", zone)
        results[zone] = df.selectExpr("hour(timestamp_seconds(id))").collect()
    results["error"] = capture_outcome(df.selectExpr("assert_true(id < 23)").collect)
    session.conf.unset("spark.sql.session.timeZone")
    session.conf.unset("spark.sql.codegen.wholeStage")
    costs["sources for 12 tasks"] = spark._jvm.Probes.countGeneratedSources(spark._jsc, 12)


def test_buffers(spark, results, costs):
    """Streams that end before, at and after the end of a buffer, and are all retained."""
    sizes = [1, 5, (1 << 20) - 1, 1 << 20, (1 << 20) + 1, 3, 2 << 20, 2]
    results["chunks"] = spark._jvm.Probes.hashChunks(" ".join(map(str, sizes)))
    costs["buffers for 5 streams"] = spark._jvm.Probes.countAllocatedBuffers(5)


def test_task_code(spark, results, costs):
    for kind in ("state", "proxy"):
        results[kind] = spark._jvm.Closures.run(spark._jsc, kind)
    results["unreadable"] = spark._jvm.Closures.run(spark._jsc, "unreadable").split(": ")[-2:]
    costs["streams that read the code"] = spark._jvm.Closures.run(spark._jsc, "reader")


def test_call_sites(spark, results):
    results["twice"] = [spark._jvm.Probes.getCallSite(spark._jsc) for _ in range(2)]


def test_plan_text(spark, results, costs):
    def strip_ids(text):
        return re.sub(r"(#|id=|plan_id=)\d+", "", text)

    df = spark.range(9).groupBy(F.col("id") % 2).count()
    results["explain"] = strip_ids(
        spark._jvm.PythonSQLUtils.explainString(df._jdf.queryExecution(), "formatted")
    )
    listener = spark._jvm.PlanListener()
    spark._jsc.sc().addSparkListener(listener)
    spark.range(5).collect()
    spark._jsc.sc().listenerBus().waitUntilEmpty()
    spark._jsc.sc().removeSparkListener(listener)
    results["received by a listener"] = strip_ids(listener.getText())

    spark.range(6).collect()
    spark._jsc.sc().listenerBus().waitUntilEmpty()
    stored = spark._jsparkSession.sharedState().statusStore().executionsList().last()
    field = stored.getClass().getDeclaredField("physicalPlanDescription")
    field.setAccessible(True)
    costs["plan was rendered"] = "Range" in field.get(stored)
    results["in the status store"] = strip_ids(stored.physicalPlanDescription())


def test_class_path(spark, results, costs):
    results["first"] = spark._jvm.Closures.getResourceProtocol("META-INF/LICENSE")
    path = spark._jvm.java.lang.System.getProperty("java.class.path")
    results["entries"] = [Path(entry).name for entry in path.split(os.pathsep)]
    flag = spark._jvm.Probes.getJvmFlag
    costs["Tier3DelayOn"] = flag("Tier3DelayOn")
    costs["calls until profiled"] = 2 ** int(flag("Tier2InvokeNotifyFreqLog"))
    optimized = ("Tier4InvocationThreshold", "Tier4CompileThreshold", "Tier4BackEdgeThreshold")
    costs["calls until optimized"] = min(int(flag(name)) for name in optimized)


def test_stop(spark, results, costs, tmp_path):
    (tmp_path / "retained").write_text("")
    block_directory = get_block_directory(spark)
    (block_directory / "link").symlink_to(tmp_path)
    log = Path("commands.log")
    log.write_text("")
    spark.stop()
    results["remaining"] = [block_directory.exists(), os.listdir(tmp_path)]
    costs["commands to stop"] = log.read_text().split()


def test_restart(spark, results):
    """Shuffle IDs restart at 0, and must not collide with those of the previous context."""
    results["rows"] = spark.range(0, 50, 1, 2).groupBy(F.col("id") % 7).count().collect()
