import pytest
from harness import SPARKS, Project

SPARK_VERSION_SETS = {
    "all": SPARKS,
    "newest": SPARKS[-1:],
    "oldest_and_newest": sorted({SPARKS[0], SPARKS[-1]}),
    "newest_by_default": [
        *(pytest.param(version, marks=pytest.mark.slow) for version in SPARKS[:-1]),
        SPARKS[-1],
    ],
}


def pytest_generate_tests(metafunc):
    """Parametrizes `spark` with the version set that the `spark_versions` marker names.

    The default is "newest" for a test marked `slow`, and "all" for any other.
    """
    if "spark" not in metafunc.fixturenames:
        return
    if marker := metafunc.definition.get_closest_marker("spark_versions"):
        (set_name,) = marker.args
    else:
        set_name = "newest" if metafunc.definition.get_closest_marker("slow") else "all"
    metafunc.parametrize("spark", SPARK_VERSION_SETS[set_name], scope="module")


@pytest.fixture(scope="module")
def new_project(tmp_path_factory, spark):
    """Creates a project from directories of this repository, for the Spark under test."""
    return lambda *sources: Project(tmp_path_factory.mktemp("run"), spark, *sources)
