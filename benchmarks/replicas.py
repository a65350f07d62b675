"""Tries deploy/nginx.conf for real: `python benchmarks/replicas.py`. Needs nginx on PATH.

Two replicas run under a sub-path. A visitor uploads a table and watches a run, then their
replica is killed. Then, on two new ones, a class fills a live board, and the room's is killed.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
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
from nn_core.live.protocol.wire import unpack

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
    page.get_by_text("Test accuracy", exact=True).wait_for()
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


def has_room(page: Page, url: str, code: str) -> bool:
    """Asked with no `in_room` argument, by one who leaves and so takes no seat."""
    request = {"view": "seat", "room": code, "token": "nobody", "leaving": True}
    return "waiting" not in unpack(page.request.post(f"{url}/api/view", data=request).body())[0]


def board() -> dict[str, Any]:
    """A student on each replica. Both must be counted once, before and after the room's dies."""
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
        link = teacher.get_by_label("Link", exact=True).input_value()
        code = link.split("=")[-1]
        for is_with_room in (True, False):
            student = browser.new_page()
            for _ in range(40):
                student.context.clear_cookies()
                if has_room(student, url, code) == is_with_room:
                    break
            else:
                raise RuntimeError("nginx sent every visitor to the same replica")
            student.goto(link)
            student.get_by_role("radio").nth(int(is_with_room)).check()
            student.get_by_text("Lock in my guess").click()
            student.get_by_role("button", name="Pause").click()
        expect(teacher.locator("[data-count=guessed] b")).to_have_text("2")
        (holder,) = [each for each in (first, second) if has_room(teacher, each.url, code)]
        holder.process.kill()
        holder.process.wait()
        killed, header = time.monotonic(), {"guessed": 0}
        while header["guessed"] < 2 and time.monotonic() - killed < 30:
            reply = teacher.wait_for_event("response", lambda one: one.ok and "in_room" in one.url)
            header = unpack(reply.body())[0]
        return {
            "board_joined_of_2": header["joined"],
            "board_votes": header.get("votes"),
            "board_seconds_to_refill": round(time.monotonic() - killed, 1),
        }


def main() -> None:
    print(json.dumps(visitor() | board()))


if __name__ == "__main__":
    main()
