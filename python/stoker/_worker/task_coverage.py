"""Measures the coverage of the code that a worker's tasks run."""

from typing import Any

from stoker._worker.stack_frames import mark_as_pyspark_frame


def enable_task_coverage(worker_module: Any, coverage_options: dict[str, Any]) -> None:
    """Saves the data before each task reports its end, because Spark kills its workers."""
    stock_main, stock_report_times = worker_module.main, worker_module.report_times
    measurement: Any = None

    @mark_as_pyspark_frame
    def run_task(*args: Any) -> Any:
        nonlocal measurement
        if measurement is None:
            import coverage

            measurement = coverage.Coverage(**coverage_options, data_suffix=True)
            measurement.set_option("run:disable_warnings", ["no-data-collected"])
            measurement.start()
        try:
            return stock_main(*args)
        except SystemExit:
            measurement.save()
            raise

    def report_times(*args: Any) -> Any:
        measurement.save()
        return stock_report_times(*args)

    worker_module.main, worker_module.report_times = run_task, report_times
