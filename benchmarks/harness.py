"""A real server and a real Chromium, for the benchmarks, the browser tests and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[1]
PLAYER = "[data-testid=player]"
UNANSWERED_MS = 30_000  # what a slider move counts as when no new run follows it
NO_CHROMIUM = (
    "Chromium was not found (on Debian: apt-get install chromium-headless-shell; "
    "or set GLASSNET_CHROMIUM to the path of Chromium or Chrome)."
)


# Chromium's own toolbars are web pages, which would take a third of the CPU of every new visit.
_UNSEEN = ("InitialWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIReloadButton")


def find_chromium() -> str | None:
    """The headless shell is preferred: it is the same engine, and a visit costs a fifth less."""
    names = [os.environ.get("GLASSNET_CHROMIUM"), "chromium-headless-shell"]
    names += ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen[bytes]


def wait_for(url: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        try:
            direct.open(url, timeout=1).close()
            return
        except OSError:
            time.sleep(0.1)
    raise RuntimeError(f"nothing answered at {url}")


@contextmanager
def serve(
    *options: str,
    port: int | None = None,
    path: str = "",
    log: IO[str] | None = None,
    root: Path = ROOT,
    **variables: str,
) -> Iterator[Server]:
    """Run the app on 127.0.0.1, with any further Streamlit options and environment variables."""
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(root / "app.py"), *options]
    command += ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    command += [f"--server.baseUrlPath={path}"]
    environment = os.environ | variables
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=log, env=environment
    ) as process:
        try:
            url = f"http://127.0.0.1:{port}{path}"
            wait_for(f"{url}/_stcore/health")
            yield Server(url, port, process)
        finally:
            process.kill()


@contextmanager
def chromium(*more: str) -> Iterator[Browser]:
    path = find_chromium()
    if not path:
        raise RuntimeError(NO_CHROMIUM)
    with sync_playwright() as playwright:
        options = ["--disable-gpu", f"--disable-features={','.join(_UNSEEN)}", *more]
        browser = playwright.chromium.launch(executable_path=path, args=options)
        yield browser
        browser.close()


def wait_for_step(page: Page, step: int) -> None:
    """Wait until the player shows that step or a later one."""
    page.wait_for_function(f"Number(document.querySelector('{PLAYER}')?.dataset.step) >= {step}")


def skip_to_end(page: Page) -> None:
    """Drag the timeline to its end, and wait for the run to get there."""
    wait_for_step(page, 0)
    page.get_by_label("Timeline").press("End")
    page.wait_for_function(f"document.querySelector('{PLAYER}').player.playback.atEnd")


_TIME_NEXT_RUN = """([selector, limit, type]) => {
  const player = document.querySelector(selector);
  window.timing = new Promise((resolve) => {
    const begin = (event) => {
      const [run, playback] = [player.dataset.run, player.player.playback];
      // After a release, a preview of the same value is not yet the run itself.
      const hasCome = () =>
        type === "input" ? player.dataset.run !== run : player.player.playback !== playback;
      const watcher = new MutationObserver(() => {
        if (!hasCome()) return;
        watcher.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - event.timeStamp));
      });
      watcher.observe(player, { attributes: true });
      setTimeout(() => resolve(limit), limit);
    };
    addEventListener(type, begin, { once: true, capture: true });
  });
}"""


def point_at_slider(page: Page, label: str, share: float | None = None) -> None:
    """Move the mouse to a share of a slider's length, or to its thumb."""
    slider = page.get_by_role("slider", name=label)
    if share is None:
        share = slider.evaluate("input => input.value / input.max")
    box, thumb = slider.bounding_box(), 16
    assert box
    across = box["x"] + thumb / 2 + share * (box["width"] - thumb)
    page.mouse.move(across, box["y"] + box["height"] / 2)


def timed(page: Page, event: str, act: Callable[[], object]) -> float:
    """The ms from the `event` that an act causes to the next run's picture."""
    page.evaluate(_TIME_NEXT_RUN, [PLAYER, UNANSWERED_MS, event])
    act()
    return page.evaluate("window.timing")


def move_slider(page: Page, label: str, share: float) -> float:
    """Click a slider at a share of its length. Returns the ms from release to the new frame."""
    point_at_slider(page, label, share)
    return timed(page, "pointerup", lambda: (page.mouse.down(), page.mouse.up()))


def _family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def cpu_seconds(process: psutil.Process) -> float:
    """Of a server and its workers, those that have ended too."""
    return sum(sum(each.cpu_times()[:4]) for each in _family(process))


def memory_mb(process: psutil.Process) -> tuple[int, int]:
    """Of a server and its workers: with shared pages counted once (PSS), and in each (RSS)."""
    once = each_time = 0
    for member in _family(process):
        with suppress(psutil.Error):
            sizes = member.memory_full_info()
            once, each_time = once + getattr(sizes, "pss", sizes.rss), each_time + sizes.rss
    return round(once / 1e6), round(each_time / 1e6)


@contextmanager
def peak_memory(server: Server, seconds: float = 0.1) -> Iterator[list[int]]:
    """The most that each figure of `memory_mb` has been so far, looking every so many seconds."""
    peak, ended, process = [0, 0], threading.Event(), psutil.Process(server.process.pid)

    def watch() -> None:
        while not ended.wait(seconds):
            peak[:] = map(max, peak, memory_mb(process))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        ended.set()
        watcher.join()
