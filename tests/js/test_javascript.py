"""The JavaScript tests, run by the Node.js that Playwright's package holds."""

import subprocess
from pathlib import Path

import playwright
import pytest

(NODE,) = (Path(playwright.__file__).parent / "driver").glob("node*")
FILES = sorted(Path(__file__).parent.rglob("*.test.js"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_it_passes_under_node(path):
    result = subprocess.run([NODE, path], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
