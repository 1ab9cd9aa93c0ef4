"""Loads `stoker.plugin`, and declares the option that `stoker run` puts in PYTEST_ADDOPTS."""

import argparse


def pytest_addoption(parser, pluginmanager):
    parser.addoption("--stoker-loader", help=argparse.SUPPRESS)
    pluginmanager.import_plugin("stoker.plugin")
