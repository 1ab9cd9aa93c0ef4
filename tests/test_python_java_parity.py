"""Rules that Python has to apply before a JVM exists, checked against their Java counterparts."""

import importlib
import json
import re
import subprocess
import sys

import pytest
from harness import ROOT, STOKER, Project

PACKAGE_PATH = {"PYTHONPATH": str(ROOT / "python")}


@pytest.fixture
def import_module(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python")
    return importlib.import_module


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, None)


def read_documented_defaults():
    """docs/settings.md is generated from `Setting`."""
    text = (ROOT / "docs/settings.md").read_text()
    rows = re.findall(r"^\| `spark\.stoker\.(\S+)` \|([^|]*)\|", text, re.MULTILINE)
    return {name: "".join(re.findall("`(.*)`", default)) for name, default in rows}


def test_both_sides_define_the_same_requests(import_module):
    jar = ROOT / "python/stoker/jars/stoker-spark.jar"
    command = ["javap", "-cp", jar, "dev.stoker.spark.python.Request"]
    java_names = re.findall(r"Request ([A-Z_]+);", subprocess.check_output(command, text=True))
    assert [request.name for request in import_module("stoker._jvm.protocol").Request] == java_names


def test_setting_defaults_match(import_module):
    python_defaults = import_module("stoker._runtime.run_directory").SETTING_DEFAULTS
    java_defaults = read_documented_defaults()
    assert python_defaults == {name: java_defaults[name] for name in python_defaults}


def test_each_fast_path_names_a_setting(import_module):
    fast_paths = import_module("stoker._fast_paths.installer")._FAST_PATHS
    assert {fast_path.SETTING for fast_path in fast_paths} < read_documented_defaults().keys()


def test_java_deletes_a_run_directory_only_after_its_python_process_exits(project):
    script = """
import time
from stoker._runtime.run_directory import RunDirectory
print(RunDirectory().path.name, flush=True)
time.sleep(600)
"""
    with project.start(sys.executable, "-c", script, env=PACKAGE_PATH) as owner:
        try:
            directory = project.tmp / owner.stdout.readline().strip()
            project.run_stoker("true")
            assert (directory / ".stoker-owner").exists()
        finally:
            owner.kill()
    project.run_stoker("true")
    assert not directory.exists()


@pytest.mark.parametrize("temporary_directory", ["plain", "with a space"])
def test_python_removes_exactly_the_agent_option_that_java_adds(project, temporary_directory):
    script = """
import os
from stoker._runtime.agent_option import set_agent_option
assert "stoker-agent.jar" in os.environ["JAVA_TOOL_OPTIONS"]
set_agent_option(None)
assert os.environ["JAVA_TOOL_OPTIONS"] == '-Dmine="a b"'
"""
    (project.tmp / temporary_directory).mkdir()
    env = {"TMPDIR": str(project.tmp / temporary_directory), "JAVA_TOOL_OPTIONS": '-Dmine="a b"'}
    assert project.run_stoker(sys.executable, "-c", script, env=env).status == 0


@pytest.mark.parametrize("has_xdg_cache_home", [False, True])
def test_stoker_stop_finds_the_state_file_that_python_writes(project, has_xdg_cache_home):
    env = PACKAGE_PATH | {
        "HOME": str(project.tmp),
        "JAVA_TOOL_OPTIONS": f'"-Duser.home={project.tmp}"',
        "XDG_CACHE_HOME": str(project.tmp / "xdg") if has_xdg_cache_home else "",
    }
    state = json.dumps({"pid": 2**31 - 1})
    script = f"from stoker._jvm import warm; warm.WarmJvmSlot().state_file.write_text({state!r})"
    assert project.run(sys.executable, "-c", script, env=env).status == 0
    (state_file,) = project.tmp.rglob("jvm.json")
    project.run(*STOKER, "stop", env=env)
    assert not state_file.exists()
