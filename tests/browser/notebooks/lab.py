"""JupyterLab on 127.0.0.1, with a kernel of this Python and nothing of the user's own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import jupyterlab
import psutil

from benchmarks.harness import free_port, wait_for
from tests.paths import ROOT


@contextmanager
def jupyter_lab(folder):
    """Serve a folder, and give the address to open one of its notebooks at."""
    kernel = folder / "home/kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True, exist_ok=True)
    start = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": start, "display_name": "Python", "language": "python"}))
    port, token = free_port(), os.urandom(16).hex()
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_PATH", "IPYTHONDIR")
    variables = dict.fromkeys(homes, str(folder / "home")) | {"PYTHONPATH": str(ROOT)}
    options = [
        *("--ip=127.0.0.1", f"--port={port}", "--no-browser", "--allow-root"),
        f"--app-dir={Path(jupyterlab.__file__).parents[4] / 'share/jupyter/lab'}",
        f"--ServerApp.root_dir={folder}",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        # These three would otherwise ask the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with psutil.Popen(command, env=os.environ | variables, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(f"http://127.0.0.1:{port}/api")
            yield f"http://127.0.0.1:{port}/doc/tree/{{}}?token={token}"
        finally:
            for member in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()


def command(page, name, **arguments):
    """Start one of JupyterLab's commands, without waiting for it to end."""
    page.evaluate("(asked) => void jupyterapp.commands.execute(...asked)", [name, arguments])


def open_notebook(page, address, name):
    page.goto(address.format(name))
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status === 'idle'", timeout=90_000)


def run_cell(page, number):
    """Returns its outputs."""
    page.evaluate("(at) => { jupyterapp.shell.currentWidget.content.activeCellIndex = at }", number)
    command(page, "notebook:run-cell")
    return page.locator(f".jp-Cell[data-windowed-list-index='{number}'] .jp-OutputArea")
