"""The plan guard under a real library, and on a real standalone cluster."""

import contextlib
import json
import os
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from harness import ROOT, Project, get_python_executable

pytestmark = pytest.mark.slow

SUITE = "tests/suites/loops"
MASTER = "org.apache.spark.deploy.master.Master"
WORKER = "org.apache.spark.deploy.worker.Worker"
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def test_graphframes_connected_components(tmp_path):
    project = Project(tmp_path, "3.5.10", SUITE)
    for library in ("graphframes", "graphframes-graphx"):
        artifact = f"-Dartifact=io.graphframes:{library}-spark3_2.12:0.11.0"
        copy = ["mvn", "-B", "-q", "dependency:copy", artifact, "-DoutputDirectory=jars"]
        assert project.run(*copy).status == 0

    result = project.run_pytest("test_graphframes.py")

    assert (result.status, len(result.passed)) == (0, 2)
    assert result.get_findings("plan-explosion")
    assert result.report["notes"] == []


def wait_for(condition, *processes):
    deadline = time.monotonic() + 600
    while not condition():
        assert all(process.poll() is None for process in processes), "a process ended early"
        assert time.monotonic() < deadline
        time.sleep(0.2)


class Cluster(contextlib.ExitStack):
    """Spark's own daemons on loopback. Each process logs to a file in the directory."""

    def __init__(self, directory, spark):
        super().__init__()
        self.directory = directory
        [pyspark] = Path(get_python_executable(spark)).parent.parent.glob(
            "lib/*/site-packages/pyspark"
        )
        self.bin = pyspark / "bin"
        self.env = os.environ | {
            "SPARK_HOME": str(pyspark),
            "SPARK_SCALA_VERSION": "2.12" if spark.startswith("3.") else "2.13",
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "localhost",
            "SPARK_LOCAL_DIRS": str(directory / "scratch"),
            "SPARK_DAEMON_JAVA_OPTS": f"{SMALL_JVM} -Dspark.master.rest.enabled=false",
            "PYSPARK_PYTHON": get_python_executable(spark),
        }

    def launch(self, name, script, *args):
        with (self.directory / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                [self.bin / script, *args],
                cwd=self.directory,
                env=self.env,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        self.callback(self.end, process)
        return process

    def log(self, name):
        return (self.directory / f"{name}.log").read_text()

    @staticmethod
    def end(process):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, 9)
        process.wait()


def test_a_job_on_a_cluster_survives_a_killed_executor(tmp_path, spark):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"spark://127.0.0.1:{port}"
    checkpoints = tmp_path / "checkpoints"
    (checkpoints / "other-application/rdd-1").mkdir(parents=True)
    settings = {
        "spark.plugins": "dev.stoker.StokerPlugin",
        "spark.stoker.cleanCheckpoints": "true",
        "spark.stoker.reportDir": tmp_path / "report",
        "spark.executor.memory": "512m",
        "spark.driver.extraJavaOptions": SMALL_JVM,
        "spark.executor.extraJavaOptions": SMALL_JVM,
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        # Both executors must hold a part of each iteration.
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.adaptive.coalescePartitions.enabled": "false",
        "spark.locality.wait": "0",
        "spark.ui.enabled": "false",
    }

    with Cluster(tmp_path, spark) as cluster:
        local = ("--host", "127.0.0.1", "--webui-port", "0")
        master = cluster.launch("master", "spark-class", MASTER, *local, "--port", str(port))
        wait_for(lambda: "ALIVE" in cluster.log("master"), master)
        size = ("--cores", "1", "--memory", "512m")
        workers = [
            cluster.launch(name, "spark-class", WORKER, *local, *size, "-d", tmp_path / name, url)
            for name in ("worker1", "worker2")
        ]
        job = cluster.launch(
            "job",
            "spark-submit",
            f"--master={url}",
            f"--jars={ROOT / 'python/stoker/jars/stoker-spark.jar'}",
            *(f"--conf={key}={value}" for key, value in settings.items()),
            ROOT / SUITE / "components_job.py",
        )
        wait_for((tmp_path / "halfway").exists, job, master, *workers)
        assert list(checkpoints.glob("*/stoker-*/part-*")) and list(checkpoints.glob("*/rdd-*/p*"))
        # Spark's launch script may leave a shell behind too.
        children = psutil.Process(workers[0].pid).children()
        [executor] = [child for child in children if child.name() == "java"]
        executor.kill()
        (tmp_path / "halfway").unlink()
        assert job.wait(timeout=600) == 0, cluster.log("job")[-5000:]
        log = cluster.log("job")

    assert json.loads((tmp_path / "sizes.json").read_text()) == [[0, 26], [26, 26], [52, 26]]
    assert "No more replicas available for rdd_" in log
    left = {str(path.relative_to(checkpoints)) for path in checkpoints.rglob("*")}
    assert left == {"other-application", "other-application/rdd-1"}
    [finding] = json.loads((tmp_path / "report/report.json").read_text())["findings"]
    assert finding["kind"] == "plan-explosion" and finding["message"] in log
