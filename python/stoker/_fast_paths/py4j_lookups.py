"""Caches which names are classes, packages and static methods, which Py4J resolves at each use."""

from typing import Any

from stoker._fast_paths.source_checksums import verify_py4j_version
from stoker._jvm.connection import Connection, Sender

SETTING = "fast.py4jLookups"

_NAME_COMMAND, _MEMBER_COMMAND, _IMPORT_COMMAND = "r\nu\n", "r\nm\n", "j\n"
_CLASS_RESPONSE, _METHOD_RESPONSE, _PACKAGE_RESPONSE = "yc", "ym", "yp"


def install(connection: Connection) -> None:
    verify_py4j_version()
    cache: dict[str, str] = {}

    def get_cached_response_or_send(send: Sender, command: str, *args: Any, **kwargs: Any) -> Any:
        if not command.startswith((_NAME_COMMAND, _MEMBER_COMMAND)):
            if command.startswith(_IMPORT_COMMAND):
                cache.clear()
        elif SETTING in connection.enabled_settings and connection.client.is_connected:
            return cache.get(command) or _cache_response(
                cache, command, send(command, *args, **kwargs)
            )
        return send(command, *args, **kwargs)

    connection.add_outermost_interceptor(get_cached_response_or_send)


def _cache_response(cache: dict[str, str], command: str, response: str) -> str:
    if response.startswith((_CLASS_RESPONSE, _METHOD_RESPONSE)):
        cache[command] = response
        if command.startswith(_NAME_COMMAND):
            # Py4J resolves any unknown name as a package, but a jar added later can make it a
            # class. Only a prefix of a class name is certain to be a package.
            name, _, jvm_view = command.removeprefix(_NAME_COMMAND).partition("\n")
            while "." in name:
                name = name.rpartition(".")[0]
                cache[f"{_NAME_COMMAND}{name}\n{jvm_view}"] = _PACKAGE_RESPONSE
    return response
