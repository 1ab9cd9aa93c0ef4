"""The parts of the `spark` fixture that differ for Spark Connect."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from typing import Any

# These choose between a classic session and Connect, and must not reach the server.
CLIENT_KEYS = ("spark.remote", "spark.api.mode")


def find_remote_url(ini_settings: dict[str, str]) -> str | None:
    """An `sc://` URL, or a master for a local server. None selects a classic session."""
    url = ini_settings.get("spark.remote") or os.environ.get("SPARK_REMOTE")
    api_mode = ini_settings.get("spark.api.mode") or os.environ.get("SPARK_API_MODE", "")
    if not url and api_mode.lower() == "connect":
        return ini_settings.get("spark.master", "local[2]")
    return url


def set_authentication_token() -> None:
    """Call before the JVM launches: the server requires the token in its environment."""
    os.environ.setdefault("SPARK_CONNECT_AUTHENTICATE_TOKEN", secrets.token_hex())


def start_local_server(master: str, conf: dict[str, str]) -> Any:
    """Returns a session of a new server. The builder would also send it the static settings."""
    from pyspark.sql import SparkSession
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    os.environ["SPARK_LOCAL_REMOTE"] = "1"
    ConnectSession._start_connect_server(
        master, {"spark.connect.grpc.binding.address": "127.0.0.1", **conf}
    )
    spark = SparkSession.builder.remote(master).getOrCreate()
    # The server creates a session on first use, and the first test must not own it.
    spark.conf.get("spark.sql.session.timeZone")
    return spark


@contextlib.contextmanager
def override_session_settings(spark: Any, settings: dict[str, str]) -> Iterator[None]:
    """Skips a static setting, which a local server has had since it started."""
    with contextlib.ExitStack() as restorers:
        for key, value in settings.items():
            original = spark.conf.get(key, None)
            if original == value or "{scratch}" in value:
                continue
            spark.conf.set(key, value)
            if original is None:
                restorers.callback(spark.conf.unset, key)
            else:
                restorers.callback(spark.conf.set, key, original)
        yield
