"""Runs the manual's Python examples. One followed by a text block must fail with that text."""

import re
from pathlib import Path

import pytest
from stoker import Mismatch
from stoker._assertions import terminal

PAGE_PATH = Path(__file__).parents[2] / "docs" / "assertions.md"


def test_python_examples_run(session, monkeypatch):
    monkeypatch.setattr(terminal, "_cached_terminal", (108, False))
    page = PAGE_PATH.read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)\n```)?", page, re.DOTALL)
    assert len(examples) == page.count("```python") > 0
    namespace = {"spark": session}
    for code, expected_message in examples:
        if not expected_message:
            exec(code, namespace)
            continue
        with pytest.raises(Mismatch) as failure:
            exec(code, namespace)
        assert str(failure.value) == expected_message
