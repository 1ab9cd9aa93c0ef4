"""How the harness reads a runner's JUnit XML."""

import sys

from harness import Project

TESTS = """
import pytest

def test_passes(): pass
def test_skipped(): pytest.skip()

class TestA:
    def test_shared_name(self): assert False

class TestB:
    def test_shared_name(self): pass
"""


def test_skipped_tests_and_tests_of_one_name_are_reported_separately(tmp_path):
    project = Project(tmp_path, None)
    project.write("test_a.py", TESTS)

    result = project.run(sys.executable, "-m", "pytest", "--junitxml=junit.xml")

    assert result.passed == {"test_passes", "test_a.TestB::test_shared_name"}
    assert result.failed == {"test_a.TestA::test_shared_name"}
    assert result.skipped == {"test_skipped"}
