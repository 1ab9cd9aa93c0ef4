"""Rebinds the context, sessions and UDFs that Python holds to a new JVM, in place."""

import functools
import gc
from typing import Any


def detach_pyspark_from_jvm() -> Any:
    """Makes PySpark launch a new JVM when it next needs one. Returns the active context."""
    from pyspark import SparkContext
    from pyspark.sql.udf import UserDefinedFunction
    from pyspark.sql.udtf import UserDefinedTableFunction

    context = SparkContext._active_spark_context
    SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
    for function in _find_instances(UserDefinedFunction):
        function._judf_placeholder = None
    for function in _find_instances(UserDefinedTableFunction):
        function._judtf_placeholder = None
    return context


def restore_spark_context_in_new_jvm(
    context: Any, crashed_gateway: Any, launch_conf: Any, snapshot: dict[str, Any]
) -> None:
    """`snapshot` is what `dev.stoker.spark.crash.SessionSnapshotWriter` wrote before the crash."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession, SQLContext

    default_session = SparkSession._instantiatedSession
    sessions = [
        session
        for session in _find_instances(SparkSession)
        if vars(session).get("_sc") is context and not vars(session).get("_stoker_is_separate")
    ]
    SparkSession._instantiatedSession = SparkSession._activeSession = None
    SQLContext._instantiatedContext = None
    if context._accumulatorServer:
        context._accumulatorServer.shutdown()
    crashed_gateway.close(close_callback_server_connections=True)

    SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll(launch_conf))
    serializer, batch_size = context._unbatched_serializer, context._batchSize
    environment = context.environment
    vars(context).clear()
    SparkContext.__init__(
        context,
        environment=environment,
        batchSize=batch_size,
        serializer=serializer,
        conf=SparkConf().setAll(list(snapshot["contextConf"].items())),
    )
    if "checkpointDirectory" in snapshot:
        context.setCheckpointDir(snapshot["checkpointDirectory"])

    # The default session is initialized first, so that it becomes the default again.
    for session in sorted(sessions, key=lambda session: session is not default_session):
        old_attributes = dict(vars(session))
        SparkSession.__init__(session, context, options=snapshot["sessionConf"])
        _restore_cached_attributes(session, old_attributes)


def patch_new_session_to_mark_separate(session_module: Any) -> None:
    """Marks the results of `newSession()`, whose state is separate and is not in the snapshot."""
    stock_new_session = session_module.SparkSession.newSession

    @functools.wraps(stock_new_session)
    def create_marked_session(self: Any) -> Any:
        session = stock_new_session(self)
        session._stoker_is_separate = True
        return session

    session_module.SparkSession.newSession = create_marked_session


def _find_instances(base_type: type) -> list[Any]:
    # isinstance() would run code on proxies and mocks.
    return [instance for instance in gc.get_objects() if issubclass(type(instance), base_type)]


def _restore_cached_attributes(session: Any, old_attributes: dict[str, Any]) -> None:
    """A suite can hold references to cached attributes such as `spark.conf`."""
    for name, old_value in old_attributes.items():
        public_name = name.lstrip("_")
        if public_name in ("conf", "catalog", "streams", "sqm"):
            del vars(session)[name]
            new_value = getattr(session, "streams" if public_name == "sqm" else public_name)
            vars(old_value).update(vars(new_value))
