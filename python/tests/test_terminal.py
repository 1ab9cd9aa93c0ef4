import fcntl
import os
import pty
import struct
import subprocess
import sys
import termios

import pytest

PROBE_TEST = """
from pathlib import Path
from stoker._assertions import terminal

def test_probe():
    Path("result").write_text(repr(terminal.get_width_and_color()))
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected_color"), [([], True), (["--junitxml=out.xml"], False)]
)
def test_terminal_is_detected_despite_output_capture(tmp_path, options, expected_color):
    (tmp_path / "test_probe.py").write_text(PROBE_TEST)
    master_fd, slave_fd = pty.openpty()
    fcntl.ioctl(slave_fd, termios.TIOCSWINSZ, struct.pack("4H", 24, 72, 0, 0))
    package_root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    command = [sys.executable, "-m", "pytest", "-q", "-p", "stoker._assertions.terminal", *options]
    try:
        subprocess.run(
            command, cwd=tmp_path, env={"PYTHONPATH": package_root}, stdout=slave_fd, check=True
        )
    finally:
        os.close(master_fd)
        os.close(slave_fd)
    assert (tmp_path / "result").read_text() == repr((64, expected_color))
