"""Collected as a test module only if pytest found no entry point and has `--noconftest`.

The `--stoker-loader` argument has then stayed a test path. If it is the only one, it has replaced
the default paths, so this module collects those. The tests run without the plugin.
"""

import glob

pytest_plugins = [__name__]


def pytest_collection_modifyitems(session, config, items):
    if len(config.args) == 1 and config.args[0].startswith("--stoker-loader"):
        directory = config.invocation_params.dir
        patterns = config.getini("testpaths") if directory == config.rootpath else []
        matches = (sorted(glob.glob(pattern, recursive=True)) for pattern in patterns)
        config.args = [path for paths in matches for path in paths] or [str(directory)]
        items[:] = session.perform_collect()
