"""Has the JVM read a local list's pickles, where stock has a Python worker pickle them again."""

import functools
from typing import Any

from stoker._fast_paths.source_checksums import get_checksum_verified_function
from stoker._jvm.connection import Connection
from stoker._jvm.protocol import Request

SETTING = "fast.localRows"


def install(_: Connection) -> None:
    _patch_to_java_object_rdd()


@functools.cache
def _patch_to_java_object_rdd() -> None:
    from pyspark import RDD
    from pyspark.serializers import BatchedSerializer, CPickleSerializer

    get_checksum_verified_function(RDD, "_pickled", "618e7031")
    get_checksum_verified_function(RDD, "_reserialize", "67c3e5b3")
    stock_to_java_object_rdd = get_checksum_verified_function(
        RDD, "_to_java_object_rdd", "4a12092f"
    )

    @functools.wraps(stock_to_java_object_rdd)
    def to_java_object_rdd(rdd: Any) -> Any:
        connection = Connection.latest
        if (
            SETTING in connection.enabled_settings
            and type(rdd) is RDD
            and type(rdd._jrdd_deserializer) is BatchedSerializer
            and type(rdd._jrdd_deserializer.serializer) is CPickleSerializer
            and getattr(rdd._jrdd, "_gateway_client", None) is connection.client
            and not rdd.ctx.profiler_collector
        ):
            java_rdd = connection.send_request_through_interceptors(
                Request.READ_LOCAL_ROWS, rdd._jrdd
            )
            if java_rdd is not None:
                return java_rdd
        return stock_to_java_object_rdd(rdd)

    RDD._to_java_object_rdd = to_java_object_rdd
