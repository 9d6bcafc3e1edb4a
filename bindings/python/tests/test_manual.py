"""The Python of the manual is a test itself."""

import re
from typing import Any

import pytest
from files import PROJECT


def test_the_examples_of_the_manual(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(PROJECT)
    names: dict[str, Any] = {}
    for block in re.findall(r"```python\n(.*?)```", (PROJECT / "docs/library.md").read_text("utf-8"), re.DOTALL):
        exec(block, names)  # noqa: S102
    tests = [test for name, test in names.items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()
