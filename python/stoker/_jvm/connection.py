"""The Py4J connection to one driver JVM, and the interceptors that its commands pass through."""

import contextlib
import functools
import subprocess
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, ClassVar

from stoker._jvm.call_stack import find_user_frame
from stoker._jvm.protocol import Request, RequestError, decode_response, encode_request

# Py4J's `send_command(command, *args, **kwargs)`.
Sender = Callable[..., Any]
# Takes the next `Sender`, and then that sender's arguments.
Interceptor = Callable[..., Any]

_RELEASE_OBJECT_COMMAND = "m\n"
_NEW_CONTEXT_COMMAND = "i\norg.apache.spark.api.java.JavaSparkContext\n"
_SUCCESS_RESPONSE = "y"
_EXIT_TIMEOUT_SECONDS = 10


class StaleHandleError(RuntimeError):
    """A DataFrame, column or other handle belongs to a JVM that has died."""


class Connection:
    # Patches of PySpark outlive a JVM, so they read this at each call.
    latest: ClassVar["Connection"]

    def __init__(self, gateway: Any, on_user_call: Callable[[FrameType | None], None]) -> None:
        """`on_user_call` gets the frame of the PySpark function that the user's code called."""
        self.gateway = gateway
        self.client = gateway._gateway_client
        self.process: subprocess.Popen[bytes] = gateway.proc
        # The names, without `spark.stoker.`, of the settings that are on in the JVM.
        self.enabled_settings: set[str] = set()
        self.on_settings_loaded: Callable[[], None] = lambda: None
        # An encoded request with no response, which is sent with the main thread's next command.
        self.deferred_request = ""
        self.last_stale_error: StaleHandleError | None = None
        self._crashed_test_id: str | None = None
        self._on_user_call = on_user_call
        self._thread_state = threading.local()
        self._main_thread_id = threading.main_thread().ident
        self._send_to_jvm: Sender = self.client.send_command
        # Outermost first.
        self._interceptors: list[Interceptor] = [
            self._load_settings_after_new_context,
            self._prepend_deferred_request,
            self._track_and_prepend_user_call_site,
        ]
        self._chain_interceptors()
        Connection.latest = self

    def add_outermost_interceptor(self, interceptor: Interceptor) -> None:
        self._interceptors.insert(0, interceptor)
        self._chain_interceptors()

    def send_request(self, request: Request, *arguments: Any) -> Any:
        """Sends one of Stoker's own requests, which bypasses the interceptors."""
        return decode_response(self._send_to_jvm(encode_request(request, *arguments)), self.client)

    def send_request_through_interceptors(self, request: Request, *arguments: Any) -> Any:
        """Sends a request that replaces calls of PySpark's, and is intercepted like them."""
        response = self.client.send_command(encode_request(request, *arguments))
        return decode_response(response, self.client)

    def try_send_request(self, request: Request, *arguments: Any) -> bool:
        """Returns whether `request` succeeded. If the JVM is exiting, waits for it to exit."""
        if self.process.poll() is not None or not self.client.is_connected:
            return False
        from py4j.protocol import Py4JError

        try:
            self.send_request(request, *arguments)
        except RequestError:
            # The JVM has put the error into the report's notes.
            return False
        except (OSError, Py4JError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(_EXIT_TIMEOUT_SECONDS)
            return False
        return True

    def fetch_enabled_settings_from_jvm(self) -> None:
        self.enabled_settings = set(self.send_request(Request.GET_ENABLED_SETTINGS))
        self.on_settings_loaded()

    def is_main_thread(self) -> bool:
        return threading.get_ident() == self._main_thread_id

    def has_crashed(self) -> bool:
        """False for a JVM whose gateway the suite has shut down."""
        return self.process.poll() is not None and bool(self.client.is_connected)

    def invalidate_handles(self, crashed_test_id: str) -> None:
        """Makes every handle to this JVM raise, also when it is an argument for another JVM."""
        from py4j.java_gateway import JavaObject

        self._crashed_test_id = crashed_test_id
        self.client.stale_connection = self
        self.client.is_connected = False
        # Py4J numbers objects from zero in each JVM, so an old id would refer to a new object.
        JavaObject._get_object_id = _get_object_id_or_raise_stale

    def create_and_record_stale_handle_error(self) -> StaleHandleError:
        self.last_stale_error = StaleHandleError(
            f"This Spark object belongs to the JVM that died in {self._crashed_test_id}. Create it"
            " in a fixture or in the test, so that it is created again in the new JVM."
        )
        return self.last_stale_error

    def _chain_interceptors(self) -> None:
        sender = self._send_to_jvm
        for interceptor in reversed(self._interceptors):
            sender = functools.partial(interceptor, sender)
        self.client.send_command = sender

    def _load_settings_after_new_context(
        self, send: Sender, command: str, *args: Any, **kwargs: Any
    ) -> Any:
        """Each context's conf can change the settings."""
        response = send(command, *args, **kwargs)
        if command.startswith(_NEW_CONTEXT_COMMAND) and response.startswith(_SUCCESS_RESPONSE):
            self.fetch_enabled_settings_from_jvm()
        return response

    def _prepend_deferred_request(
        self, send: Sender, command: str, *args: Any, **kwargs: Any
    ) -> Any:
        if self.deferred_request and self.is_main_thread():
            command, self.deferred_request = self.deferred_request + command, ""
        return send(command, *args, **kwargs)

    def _track_and_prepend_user_call_site(
        self, send: Sender, command: str, *args: Any, **kwargs: Any
    ) -> Any:
        if self._crashed_test_id:
            raise self.create_and_record_stale_handle_error()
        if not command.startswith(_RELEASE_OBJECT_COMMAND):
            user_frame, pyspark_frame = find_user_frame(sys._getframe(1))
            self._on_user_call(pyspark_frame)
            call_site = user_frame and (user_frame.f_code.co_filename, user_frame.f_lineno or 0)
            if call_site and call_site != getattr(self._thread_state, "call_site", None):
                self._thread_state.call_site = call_site
                command = encode_request(Request.SET_CALL_SITE, *call_site) + command
        return send(command, *args, **kwargs)


def _get_object_id_or_raise_stale(handle: Any) -> Any:
    connection = getattr(handle._gateway_client, "stale_connection", None)
    if connection is not None:
        raise connection.create_and_record_stale_handle_error()
    return handle._target_id
