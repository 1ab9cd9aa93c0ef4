"""Calls `PythonAssertionBridge`, loading its jar into the running JVM on first use."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from stoker._assertions import connect
from stoker._jvm.protocol import RequestError, unwrap_json_result_or_raise

_JAR_PATH = Path(__file__).parents[1] / "jars" / "stoker-compare.jar"

# (gateway, bridge). A different gateway means a new JVM, in which the cached bridge is invalid.
_cached_bridge: tuple[Any, Any] | None = None


def call_jvm_assertion_method(method_name: str, *arguments: Any) -> Any:
    """Calls a method of PythonAssertionBridge. Invalid input raises ValueError."""
    __tracebackhide__ = True
    result = getattr(_get_or_load_java_bridge(), method_name)(*arguments)
    try:
        return unwrap_json_result_or_raise(result)
    except RequestError as error:
        raise ValueError(str(error)) from None


def get_java_dataframe(dataframe: Any, parameter_name: str) -> Any:
    __tracebackhide__ = True
    if connect.is_connect_object(dataframe, "DataFrame"):
        return connect.copy_to_jvm(dataframe)
    return _get_java_object(dataframe, "_jdf", parameter_name, "DataFrame")


def get_java_session(spark: Any) -> Any:
    __tracebackhide__ = True
    if connect.is_connect_object(spark, "SparkSession"):
        return connect.get_java_session(spark)
    return _get_java_object(spark, "_jsparkSession", "spark", "SparkSession")


def _get_java_object(value: Any, attribute: str, parameter_name: str, expected_type: str) -> Any:
    """Returns the Py4J handle that the PySpark object `value` stores in `attribute`."""
    __tracebackhide__ = True
    # Avoids getattr, because a pandas DataFrame or a Column resolves arbitrary attribute names.
    handle = getattr(value, "__dict__", {}).get(attribute)
    if handle is None:
        actual_type = f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
        raise TypeError(f"{parameter_name} must be a PySpark {expected_type}, got {actual_type}.")
    return handle


def _get_or_load_java_bridge() -> Any:
    global _cached_bridge
    pyspark = sys.modules.get("pyspark")
    gateway = getattr(getattr(pyspark, "SparkContext", None), "_gateway", None)
    if connect.is_connect_mode():
        gateway = connect.get_gateway()
    if gateway is None:
        # Starting a JVM here would set its heap size before the suite has configured it.
        raise RuntimeError(
            "Stoker's assertions run in Spark's JVM, and none is running; start a session first."
        )
    if _cached_bridge is None or _cached_bridge[0] is not gateway:
        _cached_bridge = (gateway, _load_comparison_jar_into_jvm(gateway))
    return _cached_bridge[1]


def _load_comparison_jar_into_jvm(gateway: Any) -> Any:
    if not _JAR_PATH.is_file():
        raise RuntimeError(f"{_JAR_PATH} is missing; reinstall spark-stoker, or run scripts/build.")
    jvm = gateway.jvm
    java_version = jvm.java.lang.System.getProperty("java.specification.version")
    if float(java_version) < 17:
        raise RuntimeError(
            f"Stoker's assertions require Java 17 or later; Spark runs on Java {java_version}."
        )
    jar_url = jvm.java.io.File(str(_JAR_PATH)).toURI().toURL()
    loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
    submit_loader = _find_spark_submit_class_loader(jvm, loader)
    if submit_loader is not None:
        submit_loader.addURL(jar_url)
    else:
        urls = gateway.new_array(jvm.java.net.URL, 1)
        urls[0] = jar_url
        loader = jvm.java.net.URLClassLoader(urls, loader)
    bridge = loader.loadClass("dev.stoker.compare.PythonAssertionBridge").newInstance()
    if submit_loader is None:
        bridge.enableAddJarInLocalMode()
    return bridge


def _find_spark_submit_class_loader(jvm: Any, loader: Any) -> Any:
    """Returns spark-submit's class loader, to which local tasks delegate too, or None."""
    mutable_class = jvm.java.lang.Class.forName("org.apache.spark.util.MutableURLClassLoader")
    outermost = None
    while loader is not None:
        if mutable_class.isInstance(loader):
            outermost = loader
        loader = loader.getParent()
    return outermost
