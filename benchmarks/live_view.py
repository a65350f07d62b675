"""The live view in a real Chromium: `python benchmarks/live_view.py [--json]`.

Painted frames a second, time from releasing a slider to the new run's first frame, and what
one viewer costs the server.
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.harness import PLAYER, chromium, cpu_seconds, move_slider, serve, wait_for_step

_COUNT_PAINTS = """async ([selector, seconds]) => {
  const { player } = document.querySelector(selector);
  const [before, started] = [player.paints, performance.now()];
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  return (1000 * (player.paints - before)) / (performance.now() - started);
}"""


def frame_rate(page: Page, url: str) -> float:
    page.goto(url)
    wait_for_step(page, 3)
    return round(page.evaluate(_COUNT_PAINTS, [PLAYER, 9]), 1)


def slider_ms(page: Page, url: str) -> int:
    """The median over twelve moves, each to a setting that the server has not trained."""
    page.goto(url)
    wait_for_step(page, 3)
    times = []
    for move in range(12):
        times.append(move_slider(page, "Hidden nodes", 0.08 + 0.075 * move))
        page.wait_for_timeout(700)
    return round(statistics.median(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    as_json, results = parser.parse_args().json, {}
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        process = psutil.Process(server.process.pid)
        page.goto(f"{server.url}/?seed=1")  # the server loads its libraries
        wait_for_step(page, 3)

        used, started = cpu_seconds(process), time.monotonic()
        results["moons_fps"] = frame_rate(page, server.url)
        cores = (cpu_seconds(process) - used) / (time.monotonic() - started)
        results["moons_server_cores"] = round(cores, 3)
        results["six_layers_fps"] = frame_rate(page, f"{server.url}/?hidden=8,8,8,8,8,8")
        results["wide_fps"] = frame_rate(page, f"{server.url}/?hidden=64")
        results["mnist_fps"] = frame_rate(page, f"{server.url}/?dataset=mnist&hidden=128")
        results["moons_slider_ms"] = slider_ms(page, server.url)
        results["mnist_slider_ms"] = slider_ms(page, f"{server.url}/?dataset=mnist")
        results["rss_mb"] = round(process.memory_info().rss / 1e6)
    print(json.dumps(results) if as_json else "\n".join(f"{k}: {v}" for k, v in results.items()))


if __name__ == "__main__":
    main()
