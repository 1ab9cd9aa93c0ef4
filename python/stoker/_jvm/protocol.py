"""The requests that Python sends to the driver JVM, and their encoding.

`dev.stoker.spark.python.Request` lists each request's arguments and result. A request is the Py4J
command `stoker`, with the request's name and then its arguments in Py4J's encoding. A response is
either a Java object, or a string of JSON with a `value` or an `error`.
"""

import enum
import json
from typing import Any


class Request(enum.Enum):
    # These have no response, so they are sent in front of another command at no round trip.
    SET_CALL_SITE = enum.auto()
    SET_COLUMN_ORIGIN = enum.auto()
    CLEAR_COLUMN_ORIGIN = enum.auto()

    BEGIN_WARM_RUN = enum.auto()
    PING = enum.auto()
    CONTINUE_IN_RUN = enum.auto()
    GET_ENABLED_SETTINGS = enum.auto()
    SET_TIME_ZONE = enum.auto()
    CONFIGURE_WORKERS = enum.auto()

    OPEN_SCOPE = enum.auto()
    SUSPEND_SCOPE = enum.auto()
    CLOSE_SCOPE = enum.auto()
    AWAIT_FATAL_ERROR = enum.auto()

    CREATE_LIST = enum.auto()
    READ_LOCAL_ROWS = enum.auto()
    RELEASE_OBJECTS = enum.auto()
    REPORT_DISABLED_FAST_PATH = enum.auto()

    DECLARE_MARKERS = enum.auto()
    ACTIVATE_SESSION = enum.auto()
    PREPARE_CONTEXT = enum.auto()
    REGISTER_SESSION = enum.auto()
    START_BUDGET = enum.auto()
    CHECK_BUDGET = enum.auto()


class RequestError(RuntimeError):
    """The JVM responded with an error. A user error's message is meant for the test's author."""

    def __init__(self, message: str, is_user_error: bool) -> None:
        super().__init__(message)
        self.is_user_error = is_user_error


def jvm_supports_stoker_requests(gateway: Any) -> bool:
    """Whether the JVM has the `stoker` command. Py4J drops a connection on an unknown command."""
    get_property = gateway.jvm.java.lang.System.getProperty
    # The first use of PySpark's converters imports pandas.
    get_property.converters = None
    return bool(get_property("stoker.gateway"))


def replace_surrogates(text: str) -> str:
    """A lone surrogate, as in a test name or an error message, cannot be sent as UTF-8."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def encode_request(request: Request, *arguments: Any) -> str:
    from py4j.protocol import get_command_part

    values = (replace_surrogates(a) if type(a) is str else a for a in arguments)
    return f"stoker\n{request.name}\n{''.join(map(get_command_part, values))}e\n"


def decode_response(response: str, client: Any) -> Any:
    from py4j.protocol import get_return_value

    return unwrap_json_result_or_raise(get_return_value(response, client))


def get_java_dispatch_method(gateway: Any) -> Any:
    """The Java method for `call_dispatcher`."""
    return gateway.jvm.dev.stoker.spark.python.RequestDispatcher.dispatchByName


def call_dispatcher(dispatcher: Any, request: Request, argument: Any = None) -> Any:
    """Sends `request` as a method call, which also works where the hooks are disabled."""
    return unwrap_json_result_or_raise(dispatcher(request.name, argument))


def unwrap_json_result_or_raise(result: Any) -> Any:
    """Returns a Java object unchanged, or an envelope's value. An error raises RequestError."""
    if not isinstance(result, str):
        return result
    envelope = json.loads(result)
    if "error" in envelope:
        raise RequestError(envelope["error"]["message"], envelope["error"]["isUserError"])
    return envelope.get("value")
