"""stoker-compare.jar is not on Spark's class path, so tasks must load it in each launch mode."""

import os
import subprocess
import sys

import pytest

COMPARISON_SCRIPT = """
from pyspark.sql import SparkSession
from stoker import Mismatch, assert_frame_equal
{setup_code}
spark = (
    SparkSession.builder.master("{master}")
    .appName("compare")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .getOrCreate()
)
numbers = spark.range(200_000)
assert_frame_equal(numbers.repartition(3), numbers)
try:
    assert_frame_equal(numbers.where("id != 7"), numbers)
except Mismatch as mismatch:
    print(mismatch)
spark.stop()
"""

WITHOUT_SPARK_SUBMIT = """
import os, pyspark
from py4j.java_gateway import GatewayParameters, JavaGateway, java_import, launch_gateway
packages = ["java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch"]
port, token = launch_gateway(
    classpath=os.path.join(pyspark.__path__[0], "jars", "*"),
    javaopts=[f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in packages],
    die_on_exit=True,
    enable_auth=True,
)
parameters = GatewayParameters(port=port, auth_token=token, auto_convert=True)
gateway = JavaGateway(gateway_parameters=parameters)
for package in ["", ".api.java", ".api.python", ".sql", ".sql.api.python", ".resource"]:
    java_import(gateway.jvm, f"org.apache.spark{package}.*")
pyspark.SparkContext._ensure_initialized(gateway=gateway)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("master", "setup_code"),
    [("local-cluster[1,1,1024]", ""), ("local[2]", WITHOUT_SPARK_SUBMIT)],
    ids=["separate executor", "without spark-submit"],
)
def test_tasks_load_the_compare_jar(master, setup_code, tmp_path):
    import pyspark

    # A local-cluster worker writes into SPARK_HOME.
    spark_home = tmp_path / "spark"
    spark_home.mkdir()
    (spark_home / "RELEASE").touch()
    for name in ("bin", "jars", "python"):
        (spark_home / name).symlink_to(os.path.join(pyspark.__path__[0], name))
    environment = {
        **os.environ,
        "SPARK_HOME": str(spark_home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.12" if pyspark.__version__ < "4" else "2.13",
    }
    script = COMPARISON_SCRIPT.format(master=master, setup_code=setup_code)
    process = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False
    )
    assert process.stdout.splitlines()[-1:] == ["- 7"], process.stderr[-3000:]
