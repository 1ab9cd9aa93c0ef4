"""The `spark` fixture and its markers. The logic is in `dev.stoker.spark.session`."""

import contextlib
import inspect
import json
import os
import sys
from collections.abc import Callable, Generator, Iterator
from types import ModuleType
from typing import Any

import pytest

from stoker._hooks import connect_sessions
from stoker._hooks.markers import MARKER_DESCRIPTIONS, has_stoker_marker, read_markers
from stoker._jvm.protocol import Request, RequestError, call_dispatcher, get_java_dispatch_method
from stoker._runtime.overrides import override_environment
from stoker._runtime.run_directory import SETTING_PREFIX

_FIXTURE_HOOKS = pytest.StashKey["SparkFixtureHooks"]()


def register_spark_fixture(
    config: pytest.Config, ini_settings: dict[str, str]
) -> "SparkFixtureHooks":
    """Any other `spark` fixture takes precedence, whether it is loaded earlier or later."""
    plugins = config.pluginmanager
    modules = [plugin for plugin in plugins.get_plugins() if isinstance(plugin, ModuleType)]
    hooks = config.stash[_FIXTURE_HOOKS] = SparkFixtureHooks(ini_settings)
    plugins.register(hooks, "stoker-sessions")
    if not any(map(_defines_spark_fixture, modules)):
        has_pytest_spark = any(module.__name__ == "pytest_spark" for module in modules)
        fixture_module = ModuleType("stoker-fixture")
        vars(fixture_module)["spark"] = (
            _provide_pytest_spark_session if has_pytest_spark else _provide_stoker_spark_session
        )
        plugins.register(fixture_module)
    return hooks


class SparkFixtureHooks:
    def __init__(self, ini_settings: dict[str, str]) -> None:
        # Called after collection if any test uses Stoker's fixture or markers.
        self.on_agent_needed: Callable[[], None] | None = None
        self._ini_settings = ini_settings
        self._current_item: Any = None
        # The gateway that has received the markers of `_current_item`.
        self._declared_gateway: Any = None
        self._dispatcher: Any = None
        self._fixture_definition: Any = None
        # Not None while Stoker's fixture is set up.
        self._fixture_request: Any = None
        self._owns_context = False
        # Kept, since stopping a local server deletes SPARK_REMOTE.
        self._remote_url: str | None = None
        self._connect_session: Any = None
        self._has_applied_connect_settings = False

    def pytest_configure(self, config: pytest.Config) -> None:
        for description in MARKER_DESCRIPTIONS:
            config.addinivalue_line("markers", description)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if self.on_agent_needed and any(
            _is_stoker_fixture(_find_spark_fixture(item)) or has_stoker_marker(item)
            for item in session.items
        ):
            self.on_agent_needed()

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> None:
        if _is_stoker_fixture(fixturedef):
            self._fixture_definition = fixturedef
        elif fixturedef.scope == "function":
            self._apply_connect_settings()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self._current_item, self._declared_gateway = item, None
        self._has_applied_connect_settings = False
        if self._fixture_request is None or self._is_server_remote():
            return
        fixture = _find_spark_fixture(item)
        if _is_stoker_fixture(fixture):
            self._activate_session_or_tear_down_fixture()
        elif fixture is not None:
            # The suite's own fixture must be able to create its own context.
            self._tear_down_session_fixture()
        elif self._owns_context:
            # The test may get the session from getOrCreate(), or may not use Spark at all.
            with contextlib.suppress(Exception):
                self._activate_session_or_tear_down_fixture()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, None]:
        if not has_stoker_marker(item):
            yield
            return
        self._apply_connect_settings()
        self._validate_markers_and_start_budget(item)
        outcome = yield
        try:
            if _get_gateway() and not outcome.excinfo:
                self._send_markers_to_jvm()
                self._send_request(Request.CHECK_BUDGET)
        except pytest.fail.Exception as failure:
            outcome.force_exception(failure)

    def yield_spark_session(self, request: Any) -> Iterator[Any]:
        from pyspark.sql import SparkSession

        self._remote_url = self._remote_url or connect_sessions.find_remote_url(self._ini_settings)
        settings = {
            key: value
            for key, value in self._ini_settings.items()
            if key not in connect_sessions.CLIENT_KEYS
        }
        if self._is_server_remote():
            session_settings = {
                key: value for key, value in settings.items() if not key.startswith(SETTING_PREFIX)
            }
            spark = (
                SparkSession.builder.config(map=session_settings).remote(self._remote_url).create()
            )
        else:
            spark = self._get_or_start_local_session(settings)
        self._fixture_request = request
        self._connect_session = spark if self._remote_url else None
        yield spark
        self._fixture_request = self._connect_session = None
        if self._owns_context or self._is_server_remote():
            spark.stop()

    def _is_server_remote(self) -> bool:
        return (self._remote_url or "").startswith("sc://")

    def _get_or_start_local_session(self, settings: dict[str, str]) -> Any:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        from pyspark import SparkConf, SparkContext
        from pyspark.sql import SparkSession

        if self._remote_url:
            connect_sessions.set_authentication_token()
        # The launch conf applies to the whole run, so it excludes the markers' settings.
        launch_conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
        with override_environment(SPARK_REMOTE=None):
            SparkContext._ensure_initialized(conf=launch_conf)
        self._send_markers_to_jvm()
        self._owns_context = not self._send_request(Request.ACTIVATE_SESSION)
        if not self._owns_context:
            return SparkSession.builder.getOrCreate()
        conf = self._send_request(Request.PREPARE_CONTEXT, json.dumps(settings))
        if self._remote_url:
            spark = connect_sessions.start_local_server(self._remote_url, conf)
        else:
            spark = SparkSession(SparkContext(conf=SparkConf().setAll(list(conf.items()))))
        try:
            java_session = SparkSession._instantiatedSession._jsparkSession
            self._send_request(Request.REGISTER_SESSION, java_session)
        except BaseException:
            spark.stop()
            raise
        return spark

    def _apply_connect_settings(self) -> None:
        """The JVM applies `spark_settings` to a classic session, which Connect does not use."""
        if self._connect_session and not self._has_applied_connect_settings:
            self._has_applied_connect_settings = True
            settings = read_markers(self._current_item)["settings"]
            restorer = contextlib.ExitStack()
            self._current_item.addfinalizer(restorer.close)
            restorer.enter_context(
                connect_sessions.override_session_settings(self._connect_session, settings)
            )

    def _validate_markers_and_start_budget(self, item: pytest.Item) -> None:
        if item.get_closest_marker("spark_settings") and self._fixture_request is None:
            pytest.fail("spark_settings requires Stoker's own spark fixture.", pytrace=False)
        if _get_gateway():
            self._send_markers_to_jvm()
            self._send_request(Request.START_BUDGET)
        elif item.get_closest_marker("spark_budget"):
            pytest.fail("spark_budget requires a local session from a fixture.", pytrace=False)

    def _activate_session_or_tear_down_fixture(self) -> None:
        self._send_markers_to_jvm()
        if not self._send_request(Request.ACTIVATE_SESSION):
            self._tear_down_session_fixture()

    def _tear_down_session_fixture(self) -> None:
        """Also tears down the fixtures that depend on it. pytest then sets them up again."""
        self._fixture_definition.finish(self._fixture_request)

    def _send_markers_to_jvm(self) -> None:
        gateway = _get_gateway()
        if self._declared_gateway is gateway:
            return
        if getattr(self._dispatcher, "gateway_client", None) is not gateway._gateway_client:
            self._dispatcher = get_java_dispatch_method(gateway)
        self._declared_gateway = gateway
        self._send_request(Request.DECLARE_MARKERS, json.dumps(read_markers(self._current_item)))

    def _send_request(self, request: Request, argument: Any = None) -> Any:
        try:
            return call_dispatcher(self._dispatcher, request, argument)
        except RequestError as error:
            if not error.is_user_error:
                raise
            message = str(error)
        # Outside the `except` block, so that pytest shows no exception chain.
        pytest.fail(message, pytrace=False)


@pytest.fixture(scope="session", name="spark")
def _provide_stoker_spark_session(request: pytest.FixtureRequest) -> Iterator[Any]:
    """A SparkSession that has none of the state that earlier tests created."""
    yield from request.config.stash[_FIXTURE_HOOKS].yield_spark_session(request)


@pytest.fixture(scope="session", name="spark")
def _provide_pytest_spark_session(spark_session: Any) -> Any:
    """pytest-spark's session, since a process can have only one context."""
    return spark_session


def _find_spark_fixture(item: pytest.Item) -> Any:
    """The definition that creates the test's session. An override can request the one below it."""
    info = getattr(item, "_fixtureinfo", None)
    definitions = reversed(info.name2fixturedefs.get("spark", ()) if info else ())
    return next((fixture for fixture in definitions if "spark" not in fixture.argnames), None)


def _is_stoker_fixture(fixture: Any) -> bool:
    return getattr(fixture, "func", None) is inspect.unwrap(_provide_stoker_spark_session)


def _defines_spark_fixture(module: ModuleType) -> bool:
    for name, value in list(vars(module).items()):
        if type(value).__name__ in ("function", "FixtureFunctionDefinition"):
            # pytest renamed the attribute in version 8.4.
            fields = vars(value)
            marker = fields.get("_fixture_function_marker") or fields.get("_pytestfixturefunction")
            if marker and (marker.name or name) == "spark":
                return True
    return False


def _get_gateway() -> Any:
    pyspark = sys.modules.get("pyspark")
    return getattr(getattr(pyspark, "SparkContext", None), "_gateway", None)
