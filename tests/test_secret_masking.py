"""No output of a run or of `stoker scan` contains a secret."""

import pytest
from harness import STOKER, Project

SUITE = "tests/suites/secrets"
SOURCE_WITH_SECRETS = """\
def count_rows(spark, token):
    rows = spark.read.option("password", "Fake1").option("token", token).load().cache()
    return rows.count()

def count_url_rows(spark):
    rows = spark.read.jdbc("jdbc:mysql://db?password=Fake2", "stock").cache()
    return rows.count()
"""
# Version 0.1.0 wrote this for SOURCE_WITH_SECRETS.
STORED_BASELINE = """\
{
  "baselineVersion": 1,
  "accepted": [
    {
      "kind": "cache-leak",
      "file": "job.py",
      "fingerprint": "57c421d3-ef34-3e5d-a230-ef0ed1ab72c4"
    },
    {
      "kind": "cache-leak",
      "file": "job.py",
      "fingerprint": "5b99d0c8-7006-3e09-8c73-6d874199524c"
    }
  ]
}
"""


@pytest.mark.spark_versions("newest")
def test_a_run_writes_no_secret(new_project):
    project = new_project(SUITE)

    result = project.run_pytest()

    assert {
        finding["test"].partition("::")[2] for finding in result.get_findings("cache-leak")
    } == {
        "test_settings",
        "test_key_above_the_value",
        "test_parameters[*********(redacted) 1]",
    }
    names = [test["name"] for test in result.report["tests"] if "parameters" in test["name"]]
    assert [name.partition("[")[2] for name in names] == [
        "*********(redacted) 1]",
        "*********(redacted) 2]",
    ]
    reports = {file.name: file.read_text() for file in project.directory.glob(".stoker/report/*")}
    assert "spark.shop.pwd" in reports["report.html"]
    assert [name for name, text in reports.items() if "Fake" in text] == []
    assert "Fake" not in result.output


@pytest.mark.parametrize("output_format", ["text", "json", "sarif", "markdown"])
def test_scan_prints_no_secret(tmp_path, output_format):
    project = Project(tmp_path, None, SUITE)
    result = project.run(*STOKER, "scan", "--format", output_format, ".")
    assert (result.status, "cache-leak" in result.output) == (1, True)
    assert "Fake" not in result.output


def test_a_stored_baseline_matches_lines_with_secrets(tmp_path):
    project = Project(tmp_path, None)
    project.write("job.py", SOURCE_WITH_SECRETS)
    project.write("stored.json", STORED_BASELINE)

    result = project.run(*STOKER, "scan", "--baseline=stored.json", ".")
    project.run(*STOKER, "scan", "--baseline=new.json", "--write-baseline", ".")

    assert (result.status, "hides 2 accepted findings." in result.output) == (0, True)
    assert (project.directory / "new.json").read_text() == STORED_BASELINE
