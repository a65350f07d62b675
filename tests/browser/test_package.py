"""The wheel holds the whole app, and `glassnet` runs it from any folder."""

import os
import subprocess
import sys
import zipfile

from benchmarks.harness import ROOT, free_port, wait_for, wait_for_step


def test_an_installed_wheel_serves_the_themed_app(tmp_path, visit):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("glassnet-*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    port = free_port()
    command = [sys.executable, "-m", "nn_core", "--address", "127.0.0.1", "--port", str(port)]
    settings = {"PYTHONPATH": str(tmp_path / "site"), "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | settings) as server:
        try:
            wait_for(f"http://127.0.0.1:{port}/_stcore/health")
            page = visit("/Lessons?lesson=softmax&guess=1", url=f"http://127.0.0.1:{port}")
            wait_for_step(page, 2)
            colour = page.get_by_label("Pause").evaluate(
                "node => getComputedStyle(node).backgroundColor"
            )
            assert colour == "rgb(23, 102, 176)"
        finally:
            server.kill()
