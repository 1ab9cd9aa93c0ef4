"""Default settings change nothing that a test can observe."""

import pytest
from harness import Project, build_set_options, get_python_executable

SAME_ANSWERS = "tests/suites/same_answers"
CATALOG = "tests/suites/catalog"


@pytest.fixture
def create_project(tmp_path_factory, spark):
    """Spark escapes a space in the default warehouse's path, so these projects have none."""
    return lambda suite: Project(tmp_path_factory.mktemp("run"), spark, suite, name="project")


@pytest.mark.spark_versions("newest_by_default")
def test_under_stoker(create_project):
    project = create_project(SAME_ANSWERS)
    result = project.run_pytest("--ignore=test_plan_cut.py", env={"SPARK_LOCAL_IP": ""})

    assert (result.status, result.failed, result.report["notes"]) == (0, set(), [])
    assert "test_heap_pressure_spills_only_lossless_caches" in result.passed


@pytest.mark.slow
def test_on_stock_spark(create_project):
    result = create_project(SAME_ANSWERS).run_stock_pytest()
    assert (result.status, result.failed) == (0, set())


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
@pytest.mark.parametrize("threshold", ["auto", "0"])
def test_a_chain_of_caches_means_what_it_does_on_stock_spark(create_project, threshold):
    options = build_set_options(planGuard__threshold=threshold)
    result = create_project(SAME_ANSWERS).run_pytest("test_plan_cut.py", options=options)
    assert (result.status, result.failed, result.report["notes"]) == (0, set(), [])


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_compiled_code_is_not_shared_between_object_layouts_or_constants(create_project):
    project = create_project(SAME_ANSWERS)
    options = build_set_options(cacheDir=project.tmp / "cache", fast__archive="false")
    for jvm_options in ("-XX:-UseCompressedClassPointers", "-Dconstant=1", "-Dconstant=2"):
        environment = {"JVM_OPTIONS": jvm_options}
        result = project.run_pytest("-k", "fits_this_jvm", options=options, env=environment)
        assert result.passed == {"test_generated_code_fits_this_jvm"}


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_a_plain_job_keeps_its_table(create_project, spark):
    project = create_project(CATALOG)
    assert project.run_stoker(get_python_executable(spark), "save_table_job.py").status == 0
    assert list(project.directory.glob("spark-warehouse/result/*.parquet"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "key", ["spark.sql.warehouse.dir", "spark.hadoop.hive.metastore.warehouse.dir"]
)
def test_a_custom_warehouse_keeps_its_metastore(create_project, key):
    project = create_project(CATALOG)
    result = project.run_pytest(
        "test_hive.py", options=build_set_options(ownFolders="true"), env={"WAREHOUSE_KEY": key}
    )

    assert result.status == 0
    assert list(project.directory.glob("build/warehouse/orders/*.parquet"))
    assert (project.directory / "metastore_db").is_dir()


@pytest.mark.slow
@pytest.mark.spark_versions("oldest_and_newest")
def test_workers_that_share_a_metastore_directory(create_project):
    arguments = ("test_hive.py", "-n", "2", "--dist", "each")
    guarded = create_project(CATALOG).run_pytest(*arguments)
    unguarded = create_project(CATALOG).run_pytest(
        *arguments, options=build_set_options(metastoreGuard="false")
    )

    assert (guarded.status, guarded.get_single_finding("derby-lock")["severity"]) == (0, "warning")
    assert list(guarded.directory.glob("spark-warehouse/orders/*.parquet"))
    assert unguarded.status == 1 and "metastore" in unguarded.output.lower()


@pytest.mark.slow
def test_the_agent_governs_a_context_that_also_has_the_plugin(create_project):
    project = create_project(CATALOG)
    result = project.run_pytest("test_checkpoint.py", options=build_set_options(broadcastLimit=1))

    assert (result.status, project.find_leaked_resources(timeout=20)) == (0, [])
    assert result.get_findings("broadcast-demoted")
    assert list((project.directory / "checkpoints").iterdir()) == []
