"""The time from lifting the pen to the frame that shows the answer: a real server and Chromium.

python -m benchmarks.draw_latency
"""

from collections.abc import Iterable, Sequence

import numpy as np
from playwright.sync_api import Page

from . import harness

STROKES = 40
ANSWERED = "[data-waiting=false]"

_STOPWATCH = """() => {
  const root = document.querySelector("[data-testid=draw]");
  let lifted = null;
  window.delays = [];
  root.addEventListener("pointerup", (event) => {
    if (event.target.closest(".gn-pad")) lifted = event.timeStamp;
  });
  new MutationObserver(() => {
    if (lifted === null || root.dataset.waiting === "true") return;
    const start = lifted;
    lifted = null;
    requestAnimationFrame(() => window.delays.push(performance.now() - start));
  }).observe(root, { attributeFilter: ["data-waiting"] });
}"""


def write(page: Page, points: Iterable[Sequence[float]]) -> None:
    """Draw one stroke with the mouse, through points from (0, 0) to (1, 1) of the pad."""
    box = page.locator(".gn-pad").bounding_box()
    assert box
    for index, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if index == 0:
            page.mouse.down()
    page.mouse.up()
    page.wait_for_selector(ANSWERED)


def main() -> None:
    random = np.random.default_rng(0)
    with harness.serve() as server, harness.chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/Draw")
        page.wait_for_selector(ANSWERED)
        page.evaluate(_STOPWATCH)
        for stroke in range(STROKES):
            angles = random.uniform(0, 6) + np.linspace(0, 4, 12)
            write(page, 0.5 + random.uniform(0.1, 0.4, 2) * np.c_[np.cos(angles), np.sin(angles)])
            page.wait_for_function(f"window.delays.length > {stroke}")
            if stroke % 2:
                page.get_by_role("button", name="Clear").click()
                page.wait_for_selector(ANSWERED)
        delays = page.evaluate("window.delays")
    median, high = np.percentile(delays, [50, 95])
    print(f"{len(delays)} strokes: first {delays[0]:.0f} ms, median {median:.0f} ms,", end=" ")
    print(f"95th percentile {high:.0f} ms, slowest {max(delays):.0f} ms")


if __name__ == "__main__":
    main()
