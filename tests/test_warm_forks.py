"""--keep-warm for the JVMs that Maven, Gradle and sbt fork."""

import json
import os
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from harness import ROOT, STOKER, build_maven_command, get_start_message, run_script

pytestmark = pytest.mark.slow

WARM_START = "Warm start: reused the JVM of an earlier run."


class ForkingBuild:
    """A project whose one test fails if it sees anything of an earlier run."""

    def __init__(self, project, tool):
        self.project = project
        self.price = 1
        self.env = {"XDG_CACHE_HOME": str(project.tmp / "cache")}
        self.command = getattr(self, f"_set_up_{tool}")()

    def _copy(self, source, name=None):
        self.project.write(name or source.rpartition("/")[2], (ROOT / source).read_text())

    def _set_up_maven(self):
        self._copy("examples/junit/pom.xml")
        return build_maven_command(self.project.spark)

    def _set_up_gradle(self):
        self._copy("tests/suites/junit/settings.gradle")
        self._copy("tests/suites/junit/build.gradle")
        options = ["--no-daemon", f"-Pspark={self.project.spark}", "-Pheap=1g"]
        return [run_script("build-tool", "gradle"), *options, "test", "--rerun", "--info"]

    def _set_up_sbt(self):
        (self.project.directory / "src/test/java/shop/FreshJvmTest.java").unlink()
        self._copy("examples/scalatest/project/build.properties", "project/build.properties")
        self._copy("examples/scalatest/build.sbt")
        self.project.write("fork.sbt", 'Test / fork := true\nTest / javaOptions += "-Xmx1g"\n')
        options = ["-Dsbt.server.autostart=false", "-Dsbt.server.forcestart=true"]
        spark_option = f"-Dspark.version={self.project.spark}"
        return [run_script("build-tool", "sbt"), "-batch", *options, spark_option, "test"]

    def increment_price(self):
        source = self.project.directory / "src/test/java/shop/Price.java"
        self.price += 1
        source.write_text(re.sub(r"amount = \d+", f"amount = {self.price}", source.read_text()))
        self.project.write("src/test/resources/price.txt", str(self.price))

    def run(self, *arguments, misbehavior="none", method="run"):
        env = self.env | {"EXPECTED": str(self.price), "MISBEHAVIOR": misbehavior}
        command = [*STOKER, "run", "--keep-warm", "--", *self.command, *arguments]
        return getattr(self.project, method)(*command, env=env)

    def run_passing(self, *arguments, misbehavior="none"):
        """Returns the start message, and the process id of the JVM that ran the test."""
        result = self.run(*arguments, misbehavior=misbehavior)
        assert result.status == 0
        assert [test["outcome"] for test in result.report["tests"]] == ["passed"]
        assert "repartition(2).cache()" in result.get_source_line(
            result.get_single_finding("cache-leak")
        )
        for line in ("shown {}|", "printed {}", "logged {}"):
            assert result.output.count(line.format(self.price)) == 1
        assert (self.project.directory / f"hook-{self.price}").exists()
        assert not list(self.project.directory.glob("**/*.dump*"))
        return get_start_message(result), int(result.report["jvms"][0]["id"])

    def read_state(self):
        (state_file,) = self.project.tmp.glob("cache/stoker/warm/*/jvm.json")
        assert state_file.stat().st_mode & 0o077 == 0
        return json.loads(state_file.read_text())


@pytest.fixture
def build(new_project, tool):
    build = ForkingBuild(new_project("tests/suites/warm_fork"), tool)
    yield build
    build.project.run(*STOKER, "stop", env=build.env)
    assert build.project.find_leaked_resources(timeout=20) == []


@pytest.mark.parametrize("tool", ["maven", "gradle", "sbt"])
class TestEachBuildTool:
    def test_a_rerun_sees_edits_and_no_earlier_state_or_thread(self, build):
        message, first_pid = build.run_passing(misbehavior="leak-pool")
        assert message == "Cold start: no JVM was kept from an earlier run."

        build.increment_price()
        pool_marker = build.project.directory / "pool-is-running"
        pool_marker.rmdir()
        assert build.run_passing(misbehavior="leak-thread") == (WARM_START, first_pid)
        assert not pool_marker.exists()

        message, _ = build.run_passing()
        assert message == 'Cold start: the last run left the thread "leaked" running.'

    def test_an_exit_or_a_crash_names_its_test(self, build, tool):
        # On stock too, ScalaTest makes sbt wait forever for a fork that was killed.
        second_case = ("exit", 7) if tool == "sbt" else ("crash", 137)
        for misbehavior, status in (("exit", 7), second_case):
            result = build.run(misbehavior=misbehavior)
            crash = result.get_single_finding("jvm-died")
            assert result.status != 0 and f"status {status}" in crash["message"]
            assert crash["test"].startswith("shop.FreshJvm")
        assert get_start_message(result) == "Cold start: the kept JVM has exited."

    def test_a_concurrent_run_starts_cold_and_ctrl_c_ends_the_jvm(self, build):
        _, kept_pid = build.run_passing()
        hanging = build.run(misbehavior="hang", method="start")
        reader = ThreadPoolExecutor().submit(hanging.communicate)
        try:
            while not (build.project.directory / "is-hanging").exists():
                assert not reader.done(), reader.result()[0]
                time.sleep(0.2)
            message, pid = build.run_passing()
            assert message == "Cold start: another run is using the kept JVM." and pid != kept_pid
        finally:
            os.killpg(hanging.pid, signal.SIGINT)
        assert WARM_START in reader.result(timeout=60)[0]
        assert build.project.find_leaked_resources(timeout=20) == []


@pytest.mark.parametrize("tool", ["maven"])
class TestUnderMaven:
    @pytest.mark.spark_versions("oldest_and_newest")
    def test_a_jvm_is_replaced_if_it_has_a_stale_class_or_other_options(self, build):
        _, first_pid = build.run_passing()
        assert build.run_passing(misbehavior="load-by-name") == (WARM_START, first_pid)
        build.increment_price()
        assert build.run_passing()[0] == "Cold start: a kept library loaded shop.Price by name."
        assert build.run_passing("-DargLine=-Xmx900m")[0] == "Cold start: the JVM options changed."

    def test_the_jvm_listens_on_loopback_and_requires_its_secret(self, build):
        _, pid = build.run_passing()
        (address,) = [
            c.laddr for c in psutil.Process(pid).net_connections() if c.status == "LISTEN"
        ]
        assert address.ip.endswith("127.0.0.1") and address.port == build.read_state()["port"]
        with socket.create_connection(("127.0.0.1", address.port)) as client:
            client.sendall(b"x" * len(build.read_state()["clientSecret"]))
            assert client.recv(100) == b""
        assert build.run_passing() == (WARM_START, pid)

    def test_a_run_that_cannot_be_served_says_why(self, build):
        message, _ = build.run_passing("-Dsurefire.useSystemClassLoader=false")
        assert message == "Cold start: a JVM with useSystemClassLoader=false cannot be kept."
        message, _ = build.run_passing("-DargLine=-Xmx256m -XX:+AlwaysPreTouch")
        assert message.endswith("a pre-touched heap cannot be kept.")

    def test_a_class_that_needs_package_access_gets_sparks_class_loader(self, build):
        source = """package org.apache.spark.unsafe.memory;
            public class Probe { public static Object get() { return %s; } }"""
        directory = "src/test/java/org/apache/spark/unsafe/memory"
        call = "org.apache.spark.unsafe.memory.Probe.get(); FreshJvmCheck.run();"
        test_file = build.project.directory / "src/test/java/shop/FreshJvmTest.java"
        test_file.write_text(test_file.read_text().replace("FreshJvmCheck.run();", call))

        build.project.write(f"{directory}/Probe.java", source % "MemoryAllocator.HEAP")
        _, first_pid = build.run_passing()
        build.project.write(f"{directory}/Probe.java", source % "new MemoryLocation().obj")
        assert build.run_passing() == (WARM_START, first_pid)
        assert build.run_passing()[0].endswith("Probe needs the class loader of a kept library.")

    def test_a_rebuilt_sibling_jar_is_loaded_again(self, build):
        project = build.project
        jar = project.directory / "sibling/target/sibling.jar"
        source = (project.directory / "src/test/java/shop/Price.java").read_text()

        def rebuild_sibling_and_run():
            for name in ("java/shop/Price.java", "resources/price.txt"):
                (project.directory / "src/test" / name).unlink(missing_ok=True)
            project.write("sibling/Price.java", source.replace("t = 1", f"t = {build.price}"))
            project.write("sibling/classes/price.txt", str(build.price))
            assert project.run("javac", "-d", "sibling/classes", "sibling/Price.java").status == 0
            assert project.run("jar", "cf", jar, "-C", "sibling/classes", ".").status == 0
            return build.run_passing()

        jar.parent.mkdir(parents=True)
        dependency = (
            "<dependency><groupId>shop</groupId><artifactId>sibling</artifactId>"
            f"<version>1</version><scope>system</scope><systemPath>{jar}</systemPath></dependency>"
        )
        pom = (project.directory / "pom.xml").read_text()
        project.write("pom.xml", pom.replace("<dependencies>", "<dependencies>" + dependency))

        _, first_pid = rebuild_sibling_and_run()
        build.price += 1
        assert rebuild_sibling_and_run() == (WARM_START, first_pid)
