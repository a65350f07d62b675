"""The live view in a real Chromium: `python benchmarks/live_view.py [--json]`.

Painted frames a second, the time from a slider's release to its picture, a first visit's wait,
and what one viewer costs the server.
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.harness import (
    PLAYER,
    chromium,
    cpu_seconds,
    memory_mb,
    move_slider,
    serve,
    wait_for_step,
)

_COUNT_PAINTS = """async ([selector, seconds]) => {
  const { player } = document.querySelector(selector);
  const [before, started] = [player.paints, performance.now()];
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  return (1000 * (player.paints - before)) / (performance.now() - started);
}"""

# Each tab of the first panel, on a run that makes it work hard.
_TABS = {
    "line_race": "dataset=line&steps=3000&batch_size=5&tab=landscape&race=1",
    "slice": "tab=landscape",
    "wave": "dataset=wave",
    "by_hand": "hidden=3&tab=hand",
    **{
        name: f"hidden=8,8,8,8,8,8&activation=sigmoid&tab={name}"
        for name in ("gradients", "outputs", "weights", "activation")
    },
    "mnist_slice": "dataset=mnist&hidden=128&tab=landscape",
    "mnist_example": "dataset=mnist&hidden=128&tab=example",
}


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


def cold_ms(browser: Browser, url: str, megabits: int | None) -> tuple[int, int]:
    """With nothing cached: the first paint, and the player's first picture."""
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    if megabits:
        speeds = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 125_000)
        conditions = {"offline": False, "latency": 20, **speeds}
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", conditions)
    page.goto(url, wait_until="commit")
    wait_for_step(page, 0)
    painted = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
    first, player = page.evaluate(f"[{painted}, performance.now()]")
    page.context.close()
    return round(first), round(player)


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
        for name, link in _TABS.items():
            results[f"{name}_fps"] = frame_rate(page, f"{server.url}/?{link}")
        results["moons_slider_ms"] = slider_ms(page, server.url)
        results["mnist_slider_ms"] = slider_ms(page, f"{server.url}/?dataset=mnist")
        page.close()
        for name, megabits in (("loopback", None), ("10_mbit", 10)):
            results[f"cold_{name}_paint_and_player_ms"] = cold_ms(browser, server.url, megabits)
        results["memory_mb"] = memory_mb(process)[0]
    print(json.dumps(results) if as_json else "\n".join(f"{k}: {v}" for k, v in results.items()))


if __name__ == "__main__":
    main()
