"""Each package, installed outside the checkout, reports a cache leak."""

import json
import re
import shutil
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import pytest
from harness import (
    ROOT,
    assert_out_of_memory,
    get_python_executable,
    read_documented_block,
    run_script,
)

pytestmark = pytest.mark.slow

LEAK = """
from pyspark.sql import SparkSession

def test_leak():
    SparkSession.builder.master("local[1]").getOrCreate().range(1).cache()
"""


VERSION = re.search("<version>(.*?)<", (ROOT / "pom.xml").read_text())[1]
# Maven never resolves a release again, so it would use the artifacts of an earlier build.
UNIQUE_VERSION = f"{VERSION}.{int(time.time())}"


def use_unique_version(text):
    return re.sub(f"(?<=[>']){re.escape(VERSION)}(?=[<'])", UNIQUE_VERSION, text)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of the files as they are now, with nothing built."""
    copy = tmp_path_factory.mktemp("checkout")
    files = "git ls-files --cached --others --exclude-standard"
    subprocess.run(f"{files} | tar -cf - -T - | tar -xf - -C '{copy}'", shell=True, cwd=ROOT)
    for pom in [copy / "pom.xml", *copy.glob("stoker-*/pom.xml")]:
        pom.write_text(use_unique_version(pom.read_text()))
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm all"
    subprocess.run(commit, shell=True, cwd=copy, check=True)
    yield copy
    for artifact in Path.home().glob(f".m2/repository/dev/stoker/*/{UNIQUE_VERSION}"):
        shutil.rmtree(artifact)


@pytest.fixture(scope="module")
def dist(checkout):
    subprocess.run([checkout / "scripts/package"], check=True)
    return checkout / "dist"


@pytest.fixture
def project(new_project):
    project = new_project()
    project.write("test_leak.py", LEAK)
    return project


def assert_leak_is_reported(result):
    assert (result.status, result.get_single_finding("cache-leak")["location"]["line"]) == (0, 5)


def install_package(project, spark, requirement):
    """Installs `requirement` into a temporary site-packages, not the shared environment."""
    site = project.tmp / "site packages"
    command = [
        get_python_executable(spark),
        "-m",
        "pip",
        "install",
        "-q",
        "--target",
        site,
        requirement,
    ]
    subprocess.run(command, check=True)
    return {"PYTHONPATH": str(site)}, site / "bin/stoker"


def test_the_wheel(dist, project, spark):
    env, stoker = install_package(project, spark, next(dist.glob("spark_stoker-*.whl")))
    assert_leak_is_reported(project.run(*project.build_pytest_command(), env=env))
    assert_leak_is_reported(
        project.run(stoker, "run", "--", *project.build_pytest_command(), env=env)
    )


def test_pip_install_from_git(checkout, project, spark):
    env, _ = install_package(project, spark, f"git+file://{checkout}#subdirectory=python")
    assert_leak_is_reported(project.run(*project.build_pytest_command(), env=env))


def test_the_archive(dist, project):
    with tarfile.open(next(dist.glob("stoker-*.tar.gz"))) as archive:
        archive.extractall(project.tmp / "un packed", filter="tar")
    (stoker,) = project.tmp.glob("un packed/*/bin/stoker")
    assert project.run(stoker, "--version").output == f"{stoker.parents[1].name}\n".replace(
        "-", " "
    )
    assert_leak_is_reported(project.run(stoker, "run", "--", *project.build_pytest_command()))


def test_the_maven_artifacts_have_sources_and_javadoc(dist):
    modules = {path.name for path in ROOT.glob("stoker-*")}
    for kind, member in (("sources", (".java", ".scala")), ("javadoc", "index.html")):
        jars = list(dist.glob(f"maven/dev/stoker/*/*/*-{kind}.jar"))
        assert {Path(jar).parents[1].name for jar in jars} == modules
        assert all(any(n.endswith(member) for n in zipfile.ZipFile(j).namelist()) for j in jars)


def assert_starving_example_is_cured(report_directory):
    report = json.loads((report_directory / "report.json").read_text())
    leak = next(finding for finding in report["findings"] if finding["kind"] == "cache-leak")
    assert (leak["count"], leak["location"]["line"]) == (8, 21)
    assert leak["test"].startswith("shop.StarvingTest.dailyEvents[")
    assert {test["outcome"] for test in report["tests"]} == {"passed"}
    # Each of the example's two classes runs in a fork of its own.
    assert (len(report["jvms"]), report["complete"]) == (2, True)


def test_the_maven_plugin(dist, new_project):
    project = new_project("examples/junit")
    plugin = use_unique_version(read_documented_block("build-plugins.md", "stoker-maven-plugin"))
    repository = (
        f"<pluginRepository><id>dist</id><url>{dist.as_uri()}/maven</url></pluginRepository>"
    )
    pom = (project.directory / "pom.xml").read_text().replace("<plugins>", f"<plugins>{plugin}")
    project.write(
        "pom.xml",
        pom.replace("<build>", f"<pluginRepositories>{repository}</pluginRepositories><build>"),
    )

    compiled = project.run("mvn", "-B", "-q", "test-compile")
    assert (compiled.status, "stoker" in compiled.output) == (0, False)
    result = project.run("mvn", "-B", "test", "-DreuseForks=false")
    assert (result.status, result.failed) == (1, set())
    assert "The run fails on cache-leak" in result.output
    assert_starving_example_is_cured(project.directory / ".stoker/report")
    assert project.find_leaked_resources() == []


def test_the_gradle_plugin(dist, new_project, spark):
    project = new_project("examples/junit", "tests/suites/junit")
    repositories = f"maven {{ url = '{dist.as_uri()}/maven' }}; mavenCentral()"
    project.write("settings.gradle", f"pluginManagement.repositories {{ {repositories} }}")
    plugins, _, settings = use_unique_version(
        read_documented_block("build-plugins.md", "id 'dev.stoker'")
    ).partition("\n\n")
    build = (project.directory / "build.gradle").read_text()
    project.write("build.gradle", f"{plugins}\n{build}\n{settings}\ntest.forkEvery = 1")
    gradle = [
        run_script("build-tool", "gradle"),
        "--no-daemon",
        "--configuration-cache",
        f"-Pspark={spark}",
        "-Pheap=1g",
    ]
    tests = ["test", "--tests=*gTest", "--tests=*sTest"]

    result = project.run(*gradle, *tests)
    assert (result.status, result.failed) == (1, set())
    assert "The run fails on cache-leak" in result.output
    assert_starving_example_is_cured(project.directory / "build/reports/stoker/test")
    assert project.run(*gradle, "-Dspark.stoker.failOn=", *tests).status == 0
    assert_out_of_memory(
        project.run(
            *gradle, "--info", "-Dspark.stoker.enabled=false", "-Dspark.stoker.failOn=", *tests
        )
    )
