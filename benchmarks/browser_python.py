"""The site's Python and NumPy in a browser, for running a script of our own."""

import gzip
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser

from nn_core.publishing.packages import PYODIDE, contents
from nn_core.publishing.runtime import read_folder, runtime, zipped

from .file_host import host_files
from .harness import ROOT

_START = """async () => {
  const { loadPyodide } = await import("./pyodide.mjs");
  window.python = await loadPyodide({ env: { PYTHONPATH: "/own" } });
  for (const name of ["packages.zip", "engine.zip"]) {
    python.unpackArchive(await (await fetch(name)).arrayBuffer(), "zip", { extractDir: "/own" });
  }
  python.pyimport("importlib").invalidate_caches();
}"""


@contextmanager
def browser_python(
    browser: Browser, checkout: Path = ROOT, data: str = ""
) -> Iterator[Callable[[str], Any]]:
    """Gives a function that runs some Python, and reads its last expression as JSON.

    It can import a checkout's nn_core, with those data files whose names begin with `data`.
    """
    engine = read_folder(checkout, "nn_core/**/*.py") | read_folder(checkout, "nn_core/**/*.wasm")
    engine |= read_folder(checkout, f"nn_core/data/{data}*") if data else {}
    files = contents(PYODIDE) | {"engine.zip": zipped(engine), "index.html": b""}
    files["packages.zip"] = gzip.decompress(runtime()["packages.bin"])
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        with host_files(Path(folder)) as host, closing(browser.new_page()) as page:
            page.goto(host.url)
            page.evaluate(_START)
            yield lambda code: json.loads(
                page.evaluate("(code) => python.runPythonAsync(code)", code) or "null"
            )
