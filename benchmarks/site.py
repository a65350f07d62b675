"""The published site in Chromium, from a host that compresses nothing: python -m benchmarks.site"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page

from nn_core.cli import main as glassnet

from .file_host import host_files
from .harness import PLAYER, chromium, move_slider, skip_to_end

TRIES = 5
PATIENCE_MS = 300_000
SLOW_LINE = {
    "offline": False,
    "latency": 20,
    "downloadThroughput": 10e6 / 8,
    "uploadThroughput": 10e6 / 8,
}

_MILESTONES = f"""
new MutationObserver(() => {{
  if (document.querySelector("{PLAYER}")?.dataset.step > 0) window.moved ??= performance.now();
  if (document.querySelector("{PLAYER}")?.dataset.step) window.drawn ??= performance.now();
  if (document.body?.dataset.python) window.started ??= performance.now();
}}).observe(document, {{ subtree: true, attributes: true }});
"""
_BYTES_BY_THEN = """() => performance.getEntries()
  .filter((entry) => entry.encodedBodySize && entry.startTime < moved)
  .filter((entry) => !/\\/(python|engine)-/.test(entry.name))
  .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""
# From now to the run's end: pictures a second, seconds spent waiting for frames, and in all.
_PLAY = f"""async () => {{
  const {{ player }} = document.querySelector("{PLAYER}");
  const [start, paints] = [await new Promise(requestAnimationFrame), player.paints];
  let [before, stalled] = [start, 0];
  while (!player.playback.atEnd) {{
    const now = await new Promise(requestAnimationFrame);
    const {{ cursor, frames, stops }} = player.playback;
    if (cursor >= frames.length - 1 && frames.length < stops.length) stalled += now - before;
    before = now;
  }}
  const seconds = (before - start) / 1000;
  return [(player.paints - paints) / seconds, stalled / 1000, seconds];
}}"""


def visit(browser: Browser, url: str, is_slow: bool = False) -> Page:
    """As a first-time visitor, up to the first moving picture."""
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(_MILESTONES)
    if is_slow:
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", SLOW_LINE)
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.moved")
    return page


def first_picture(browser: Browser, url: str) -> None:
    for name, is_slow in (("loopback", False), ("10 Mbit/s and 20 ms", True)):
        tries = []
        for _ in range(TRIES):
            page = visit(browser, url, is_slow)
            tries.append([page.evaluate("drawn"), page.evaluate(_BYTES_BY_THEN)])
            page.context.close()
        drawn, size = map(statistics.median, zip(*tries, strict=True))
        print(f"First moving picture, {name}: {drawn / 1000:.2f} s, from {size / 1000:.0f} kB")


def moons(browser: Browser, url: str) -> None:
    page = visit(browser, url)
    page.wait_for_function("window.started")
    print(f"Python is ready, loopback: {page.evaluate('started') / 1000:.1f} s")
    skip_to_end(page)
    shares = [0.2, 0.45, 0.25, 0.5, 0.3, 0.55, 0.35, 0.6, 0.4]  # none is the recorded default
    times = []
    for share in shares:
        times.append(move_slider(page, "Learning rate", share))
        page.wait_for_timeout(500)
    print(
        f"Slider to frame, moons: median {statistics.median(times):.0f} ms, most {max(times):.0f}"
    )
    rate, stalled, _ = page.evaluate(_PLAY)
    print(f"An unrecorded moons run: {rate:.0f} frames a second, stalled for {stalled:.1f} s")
    page.context.close()


def digits(browser: Browser, url: str) -> None:
    for name, link in {
        "default": "",
        "default with another seed": "&seed=1",
        "with 32 hidden nodes": "&hidden=32",
        "with 128 hidden nodes": "&hidden=128",
    }.items():
        page = visit(browser, f"{url}?dataset=mnist{link}")
        rate, stalled, seconds = page.evaluate(_PLAY)
        print(f"MNIST {name}: plays in {seconds:.0f} s at {rate:.0f} a second, ", end="")
        print(f"stalled for {stalled:.1f} s")
        page.context.close()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        assert glassnet(["publish", str(folder / "site")]) == 0
        assert glassnet(["train", "--json", "--page", str(folder / "moons.html")]) == 0
        parts = [*folder.glob("site/glassnet/python-*/*"), *folder.glob("site/glassnet/engine-*/*")]
        print(f"Runtime, compressed: {sum(part.stat().st_size for part in parts) / 1e6:.2f} MB")
        print(f"Moons as one page: {(folder / 'moons.html').stat().st_size / 1000:.0f} kB")
        with host_files(folder) as host, chromium() as browser:
            for measure in (first_picture, moons, digits):
                measure(browser, f"{host.url}/site/")


if __name__ == "__main__":
    main()
