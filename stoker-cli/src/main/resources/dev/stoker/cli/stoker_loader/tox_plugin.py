"""Passes the run's environment to the commands of tox 4, which drops unknown variables."""

import os

import pluggy
from stoker._runtime.agent_option import get_agent_option

_IMPORT_DIRECTORY = os.path.dirname(os.path.dirname(__file__))


# tox 3 has no such hook.
@pluggy.HookimplMarker("tox")(optionalhook=True)
def tox_before_run_commands(tox_env):
    variables = tox_env.environment_variables
    variables["STOKER_RUN"] = os.environ["STOKER_RUN"]
    for name, separator, value in (
        ("JAVA_TOOL_OPTIONS", " ", get_agent_option()),
        ("PYTHONPATH", os.pathsep, _IMPORT_DIRECTORY),
    ):
        if value not in variables.get(name, ""):
            variables[name] = separator.join(filter(None, (variables.get(name), value)))
