"""The broadcast guard from `--jars`, with executors in separate JVMs."""

import json
import os
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
JOB = """
import json
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
QUERY = '''
  select /*+ broadcast(b) */ count(nullif(note, string(a.id))) from range(0, 2, 1, 2) a
  join (select id, concat(repeat('x', 2000), id) note from range(0, {}, 1, {})) b using (id)
'''

def run_join(row_count, partition_count):
    count = spark.sql(QUERY.format(row_count, partition_count)).first()[0]
    findings = spark._jvm.dev.stoker.spark.run.StokerRuntime.getLoggedFindings()
    return [count, [finding.message() for finding in findings]]

results = [run_join(5_000, 3), run_join(210_000, 20), run_join(270_000, 1)]
# Without generated code, each task carries the guarded join itself.
spark.conf.set("spark.sql.codegen.wholeStage", "false")
print(json.dumps([*results, run_join(100, 3)]))
"""


def test_a_broadcast_too_large_for_the_executors_is_demoted(tmp_path):
    python = subprocess.check_output([ROOT / "scripts/python-env", "4.3.0"], text=True).strip()
    [pyspark] = Path(python).parent.parent.glob("lib/*/site-packages/pyspark")
    [jar] = ROOT.glob("stoker-spark/target/stoker-spark-*[0-9].jar")
    # Workers write beneath SPARK_HOME.
    for directory_name in ("bin", "jars", "python"):
        (tmp_path / directory_name).symlink_to(pyspark / directory_name)
    (tmp_path / "job.py").write_text(JOB)
    settings = {
        "spark.plugins": "dev.stoker.StokerPlugin",
        "spark.executor.memory": "512m",
        "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
        "spark.kryo.registrationRequired": "true",
        "spark.sql.shuffle.partitions": "32",
        "spark.ui.enabled": "false",
    }

    job = subprocess.run(
        [
            tmp_path / "bin/spark-submit",
            "--master=local-cluster[1,2,512]",
            f"--jars={jar}",
            *(f"--conf={key}={value}" for key, value in settings.items()),
            "job.py",
        ],
        cwd=tmp_path,
        env={
            **os.environ,
            "SPARK_HOME": str(tmp_path),
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "localhost",
            "PYSPARK_PYTHON": python,
        },
        capture_output=True,
        text=True,
        timeout=400,
    )

    assert job.returncode == 0, job.stdout + job.stderr[-5000:]
    results = json.loads(job.stdout.splitlines()[-1])
    assert [count for count, _ in results] == [2, 2, 2, 2]
    assert [len(messages) for _, messages in results] == [0, 1, 2, 2]
    total_size_message, partition_size_message = results[-1][1]
    assert "an executor has 512 MB" in total_size_message
    assert "too large to send" in partition_size_message
