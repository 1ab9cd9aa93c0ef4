"""Runs the command-line jar inside this package. `main` is the `stoker` command."""

import os
import subprocess
import sys
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
JAR_DIRECTORY = PACKAGE_DIRECTORY / "jars"


def get_java_executable() -> str:
    java_home = os.environ.get("JAVA_HOME")
    return os.path.join(java_home, "bin", "java") if java_home else "java"


def is_current_interpreter(executable: str) -> bool:
    # A virtual environment's interpreter is a symlink, so only its directory identifies it.
    is_same_directory = os.path.dirname(executable) == os.path.dirname(sys.executable)
    return is_same_directory and os.path.samefile(executable, sys.executable)


def start_cli_plugin_subcommand(*arguments: str) -> subprocess.Popen[str]:
    """Starts `stoker plugin ARGUMENTS` in a new session, so that Ctrl-C does not reach it."""
    jvm_options = ["-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8"]
    return subprocess.Popen(
        _build_java_jar_command(jvm_options, ["plugin", *arguments]),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=_create_utf8_locale_environment(),
        start_new_session=True,
    )


def send_input_and_wait_for_exit(
    process: subprocess.Popen[str], input_text: str = ""
) -> subprocess.CompletedProcess[str]:
    stdout, stderr = process.communicate(input_text)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def run_cli_plugin_subcommand(*arguments: str) -> subprocess.CompletedProcess[str]:
    return send_input_and_wait_for_exit(start_cli_plugin_subcommand(*arguments))


def main() -> None:
    jvm_options = []
    if sys.platform == "linux":
        # For `dev.stoker.cli.UserEnvironment`. Python has already changed LC_CTYPE in os.environ.
        original = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
        locale = (entry for entry in original if entry.startswith(("LC_ALL=", "LC_CTYPE=")))
        jvm_options.append(f"-Dstoker.userLocale={' '.join(locale)}")
    command = _build_java_jar_command(jvm_options, sys.argv[1:])
    try:
        os.execvpe(command[0], command, _create_utf8_locale_environment())
    except FileNotFoundError:
        print(f"stoker: {command[0]} was not found. Install Java 17 or later.", file=sys.stderr)
        sys.exit(2)


def _create_utf8_locale_environment() -> dict[str, str]:
    """In an ASCII locale, Java corrupts the non-ASCII arguments that Python encodes as UTF-8."""
    needs_override = sys.platform == "linux" and sys.getfilesystemencoding() in ("utf-8", "ascii")
    return {**os.environ, "LC_ALL": "C.UTF-8"} if needs_override else dict(os.environ)


def _build_java_jar_command(jvm_options: list[str], arguments: list[str]) -> list[str]:
    jar = str(JAR_DIRECTORY / "stoker-cli.jar")
    return [get_java_executable(), "-XX:+UseSerialGC", *jvm_options, "-jar", jar, *arguments]
