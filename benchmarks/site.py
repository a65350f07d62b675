"""The published site in Chromium: `python -m benchmarks.site [--against CHECKOUT]`.

Its host compresses nothing. With another checkout, the two sites take turns at each measurement.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from .file_host import host_files
from .harness import PLAYER, ROOT, chromium, move_slider, skip_to_end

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
_SHOWS_DIGITS = f"""() => {{
  const {{ dataset, player }} = document.querySelector("{PLAYER}");
  return player.staged?.kind === "images" && dataset.step > 0;
}}"""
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


def checkouts(description: str | None) -> list[Path]:
    """This one, and any that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    return [ROOT, *filter(None, [parser.parse_args().against])]


@contextmanager
def published(checkout: Path) -> Iterator[tuple[str, Path]]:
    """The address and the folder of a checkout's site."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "nn_core", "publish", folder]
        subprocess.run(command, cwd=checkout, stdout=subprocess.DEVNULL, check=True)
        with host_files(Path(folder)) as host:
            yield host.url, Path(folder)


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
            tries.append([*page.evaluate("[drawn, moved]"), page.evaluate(_BYTES_BY_THEN)])
            page.context.close()
        drawn, moved, size = map(statistics.median, zip(*tries, strict=True))
        print(f"First picture, {name}: {drawn / 1000:.2f} s, from {size / 1000:.0f} kB. ", end="")
        print(f"It shows its first trained step at {moved / 1000:.2f} s")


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


def first_digits(browser: Browser, url: str) -> None:
    """With Python ready, on the slow line."""
    page = visit(browser, url, is_slow=True)
    page.wait_for_function("window.started")
    start = page.evaluate("performance.now()")
    page.evaluate("history.pushState(null, '', '?dataset=mnist&hidden=32')")
    page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")
    page.wait_for_function(_SHOWS_DIGITS)
    print(
        f"Unrecorded MNIST moves after {(page.evaluate('performance.now()') - start) / 1000:.2f} s"
    )
    page.context.close()


def digits(browser: Browser, url: str) -> None:
    for nodes in (64, 128):
        page = visit(browser, f"{url}?dataset=mnist&hidden={nodes}")
        rate, stalled, seconds = page.evaluate(_PLAY)
        print(
            f"MNIST with {nodes} nodes: plays in {seconds:.0f} s at {rate:.0f} a second, ", end=""
        )
        print(f"stalled for {stalled:.1f} s")
        page.context.close()


def whole_run(browser: Browser, url: str) -> None:
    page = visit(browser, f"{url}?dataset=mnist&hidden=128")
    skip_to_end(page)
    seconds = page.evaluate("performance.now() - drawn") / 1000
    print(f"MNIST with 128 nodes, from its first frame to its diagnosis: {seconds:.1f} s")
    page.context.close()


def main() -> None:
    folders = checkouts(__doc__)
    with chromium() as browser, ExitStack() as stack:
        sites = {checkout: stack.enter_context(published(checkout)) for checkout in folders}
        for checkout, (_, site) in sites.items():
            parts = [*site.glob("glassnet/python-*/*"), *site.glob("glassnet/engine-*/*")]
            size = sum(part.stat().st_size for part in parts) / 1e6
            print(f"{checkout}: Python and the engine are {size:.2f} MB")
        for measure in (first_picture, moons, first_digits, digits, whole_run):
            for checkout, (url, _) in sites.items():
                print(f"--- {checkout}")
                measure(browser, f"{url}/")


if __name__ == "__main__":
    main()
