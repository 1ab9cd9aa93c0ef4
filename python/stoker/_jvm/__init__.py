"""Launches, connects to and restores the driver JVM."""
