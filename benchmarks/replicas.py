"""Tries deploy/nginx.conf for real: `python benchmarks/replicas.py`. Needs nginx on PATH.

Two replicas run under a sub-path. A visitor uploads a table and watches a run, then their
replica is killed. Then, on two new ones, a class fills a live board, and the room's is killed.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Page, expect

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.harness import (
    PLAYER,
    ROOT,
    Server,
    chromium,
    free_port,
    serve,
    wait_for,
    wait_for_step,
)
from benchmarks.student import Browser
from nn_core.live.wire import unpack

TABLE = "a,b,kind\n" + "".join(
    f"{n % 7}.5,{n % 11}.25,{'up' if n % 7 > 3 else 'down'}\n" for n in range(90)
)


@contextmanager
def nginx(replicas: list[Server]) -> Iterator[str]:
    """The shipped config, with only its ports changed."""
    port, site = free_port(), (ROOT / "deploy" / "nginx.conf").read_text()
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    for number, replica in enumerate(replicas, 8601):
        site = site.replace(f":{number};", f":{replica.port};")
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "nginx.conf"
        config.write_text(
            f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; {site} }}"
        )
        with subprocess.Popen(["nginx", "-c", str(config), "-e", f"{folder}/errors"]) as process:
            try:
                wait_for(f"http://127.0.0.1:{port}/glassnet/_stcore/health")
                yield f"http://127.0.0.1:{port}/glassnet"
            finally:
                process.terminate()


def upload_table(page: Page) -> None:
    page.get_by_text("Your table", exact=True).click()
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    page.locator("input[type=file]:enabled").set_input_files(file)
    page.get_by_text("Test accuracy").wait_for()
    page.wait_for_function(
        f"document.querySelector('{PLAYER}')?.player.playback?.scene.dataset == 'table'"
    )
    wait_for_step(page, 5)


def connections(replica: Server) -> int:
    open_now = psutil.Process(replica.process.pid).net_connections()
    return sum(connection.status == psutil.CONN_ESTABLISHED for connection in open_now)


def visitor() -> dict[str, Any]:
    with (
        serve(path="/glassnet") as first,
        serve(path="/glassnet") as second,
        nginx([first, second]) as url,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{url}/Lessons?lesson=line&guess=1")
        wait_for_step(page, 5)
        page.goto(url)
        upload_table(page)

        page.goto(f"{url}/?dataset=mnist&hidden=32")
        wait_for_step(page, 5)
        long_link = "&".join(["pin=added%3D" + "%2C".join(["-1.25%3A-1.25%3A1"] * 300)] * 5)
        pins_status = page.request.get(f"{url}/Compare?{long_link}").status
        player = page.locator(PLAYER)
        run, held = player.evaluate("node => [node.dataset.run, node.player.playback.have]")
        max(first, second, key=connections).process.kill()
        killed = time.monotonic()
        page.wait_for_function(
            f"document.querySelector('{PLAYER}')?.player.playback?.have > {held} + 200"
        )
        seconds = time.monotonic() - killed
        same_run = player.get_attribute("data-run") == run
        upload_table(page)
    results = {"same_run": same_run, "seconds_to_new_frames": round(seconds, 1)}
    return results | {"status_of_five_pinned_paintings": pins_status}


def sessions(replica: Server) -> int:
    """How many browsers have their page from it, by Streamlit's own count."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{replica.url}/_stcore/metrics?families=active_sessions") as reply:
        lines = reply.read().decode().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("active_sessions "))


def has_room(replica: Server, code: str) -> bool:
    """Asked directly, by one who leaves and so takes no seat."""
    asking = Browser(replica.url, "nobody").ask(view="seat", room=code, leaving=True)
    with ThreadPoolExecutor(1) as thread:  # Playwright owns this thread's event loop
        return "waiting" not in thread.submit(asyncio.run, asking).result()


def board() -> dict[str, Any]:
    """Students join until both replicas have visitors. All must be counted once, before and after."""
    with (
        serve(path="/glassnet") as first,
        serve(path="/glassnet") as second,
        nginx([first, second]) as url,
        chromium() as browser,
    ):
        teacher = browser.new_page()
        teacher.goto(f"{url}/Teach?part=board")
        teacher.get_by_role("button", name="Open a room").click()
        teacher.get_by_role("button", name="Reveal the guesses").click()
        link, students = teacher.get_by_label("Link", exact=True).input_value(), 0
        while students < 2 or not (sessions(first) and sessions(second)):
            student, students = browser.new_page(), students + 1
            student.goto(link)
            student.get_by_role("radio").first.check()
            student.get_by_text("Lock in my guess").click()
            student.get_by_role("button", name="Pause").click()
        guessed = teacher.locator("[data-count=guessed] b")
        expect(guessed).to_have_text(str(students))
        (holder,) = [each for each in (first, second) if has_room(each, link.split("=")[-1])]
        holder.process.kill()
        holder.process.wait()
        killed = time.monotonic()
        while True:
            with teacher.expect_response(lambda reply: reply.ok and "in_room" in reply.url) as seen:
                pass
            header = unpack(seen.value.body())[0]
            if header["guessed"] >= students or time.monotonic() - killed > 30:
                break
        return {
            "board_students": students,
            "board_joined_after": header["joined"],
            "board_votes_after": header.get("votes"),
            "board_seconds_to_refill": round(time.monotonic() - killed, 1),
        }


def main() -> None:
    print(json.dumps(visitor() | board()))


if __name__ == "__main__":
    main()
