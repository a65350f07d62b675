"""The server as a host runs it: its routes' limits, a restart, and stopping it."""

import asyncio
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from starlette.exceptions import HTTPException
from starlette.requests import Request

from benchmarks.harness import PLAYER, ROOT, free_port, serve, skip_to_end, wait_for_step
from nn_core.datasets.mnist import SHARED_FOLDER
from nn_core.live.protocol.wire import unpack
from tests.browser.pages import TABLE, link, nudge, press, shown, upload, wait_for_script
from ui.shell import arrivals


def fetch(server, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST" if body else "GET", path, body, headers)
    response = connection.getresponse()
    return response, response.read()


@pytest.mark.parametrize(
    ("kind", "body", "status"),
    [
        ("text/plain", b"{}", 415),
        ("application/json", b"{", 400),
        ("application/json", b"[" * 100_000, 400),
        ("application/json", json.dumps({"link": "a" * 400_000}).encode(), 413),
        ("application/json", b'{"view": "run", "have": "x"}', 200),
    ],
    ids=["form", "not JSON", "deep", "long", "wrong part"],
)
def test_a_bad_request_is_refused_with_its_cause(server, kind, body, status):
    response, content = fetch(server, "/api/view", body, **{"Content-Type": kind})
    assert (response.status, bool(unpack(content)[0]["problem"])) == (status, True)


def test_a_click_counts_however_soon_another_rerun_follows(visit_still):
    page = visit_still("/?steps=1&at=0")
    wait_for_step(page, 0)
    press(page, "Data", exact=False)
    button = page.get_by_role("button", name="Regenerate")
    for delay in range(8):
        overtake = "dispatchEvent(new PopStateEvent('popstate'))"
        button.evaluate(
            f"button => {{ button.click(); setTimeout(() => {overtake}, {delay + 1}) }}"
        )
        page.wait_for_url(f"**&data_seed={delay + 1}*")
        wait_for_script(page)


def test_scripts_are_kept_for_good_only_under_their_present_version(server):
    _, page = fetch(server, "/", Accept="text/html")
    script = re.search(r"\./(views/\w+/lib/mount\.js)", page.decode())[1]
    assert "immutable" in fetch(server, f"/{script}")[0].headers["Cache-Control"]
    assert fetch(server, "/views/old/lib/mount.js")[0].headers["Cache-Control"] == "no-store"
    assert fetch(server, "/views/old/missing.js")[0].status == 404


def test_a_server_stops_at_once_under_a_long_save_and_nobody_loses_their_place(visit):
    with serve(path="/class") as server:
        page = visit("/?steps=6000", url=server.url)
        wait_for_step(page, 1)
        nudge(page, "Hidden nodes")
        press(page, "Pin to compare")
        press(page, "Pause")
        run = shown(page, "run")
        table = visit("/?dataset=table&target=size&steps=5", url=server.url)
        upload(table, TABLE)
        wait_for_step(table, 0)
        table_run = shown(table, "run")

        heavy = "/?dataset=mnist&hidden=256,256,256,256,256,256&steps=100000"
        saver = visit(heavy, url=server.url)
        press(saver, "Save")
        press(saver, "Model (.npz)")
        press(saver, "Make it")
        expect(saver.get_by_text("to go")).to_be_visible()
        workers = psutil.Process(server.process.pid).children()
        with socket.create_connection(("127.0.0.1", server.port)) as asleep:
            head = "POST /class/api/view HTTP/1.1\nHost: here\nContent-Type: application/json\n"
            asleep.sendall(f"{head}Content-Length: 9\n\n{{".replace("\n", "\r\n").encode())
            assert fetch(server, "/class/_stcore/health")[0].status == 200
            shared = Path(workers[0].environ()[SHARED_FOLDER])
            assert (shared / "mnist-x_train.npy").exists()
            server.process.send_signal(signal.SIGTERM)
            server.process.wait(30)
        assert not shared.exists()
        assert len(workers) > 1 and psutil.wait_procs(workers, 30)[1] == []
        saver.close()

    with serve(port=server.port, path="/class"):
        skip_to_end(page)
        assert (shown(page, "run"), shown(page, "step")) == (run, "6000")
        expect(table.get_by_text("does not have this run's table")).to_be_visible()
        upload(table, TABLE)
        expect(table.locator(PLAYER)).to_have_attribute("data-run", table_run)
        page.get_by_text("XOR", exact=True).click()  # the first click after a restart counts
        page.wait_for_url("**dataset=xor*")
        assert link(page)["hidden"] == "9"
        page.reload()
        expect(page.get_by_text("Pin to compare (1)")).to_be_visible()


def test_a_slow_or_stalled_upload_holds_up_nobody(complete, monkeypatch):
    limits = {"SMALL_BYTES": 10, "ARRIVING_BYTES": 100, "TURN_SECONDS": 0.3}
    for name, limit in limits.items():
        monkeypatch.setattr(arrivals, name, limit)
    arrived, most = {}, []

    async def app(scope, receive, send):
        async for chunk in Request(scope, receive).stream():
            arrived[scope["path"]] = arrived.get(scope["path"], 0) + len(chunk)
            most.append(sum(arrived.values()))
        del arrived[scope["path"]]

    async def put(queue, name, chunks, sent, pause=3600):
        numbers = iter(range(1, chunks + 1))

        async def receive():
            number = next(numbers)
            await asyncio.sleep(0 if number <= sent else pause)
            return {"type": "http.request", "body": bytes(10), "more_body": number < chunks}

        scope = {"type": "http", "method": "PUT", "path": f"/_stcore/upload_file/{name}"}
        await queue(scope, receive, None)

    async def scene():
        queue = arrivals.UploadQueue(app)
        asleep = asyncio.ensure_future(put(queue, "asleep", 50, 5))
        slow = asyncio.ensure_future(put(queue, "slow", 10**6, 6, pause=0.1))
        await asyncio.gather(*(put(queue, number, 40, 40) for number in range(8)))
        assert not (asleep.done() or slow.done())
        assert max(most) < 8 * 400 / 2
        asleep.cancel(), slow.cancel()
        monkeypatch.setattr(arrivals, "SILENT_SECONDS", 0.01)
        with pytest.raises(HTTPException, match="408"):
            await put(queue, "dropped", 50, 20)

    complete(scene())


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for xdg-open")
def test_the_app_opens_a_browser_where_there_is_a_display(tmp_path):
    opener, port = tmp_path / "xdg-open", free_port()
    os.mkfifo(tmp_path / "opened")
    opener.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    opener.chmod(0o755)
    command = [sys.executable, "-m", "nn_core", "serve", "--address=127.0.0.1", f"--port={port}"]
    desktop = os.environ | {"DISPLAY": ":0", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with subprocess.Popen(command, cwd=ROOT, env=desktop, stdout=subprocess.DEVNULL) as process:
        try:
            opened = subprocess.check_output(["cat", tmp_path / "opened"], text=True, timeout=60)
        finally:
            process.kill()
    assert opened.strip() == f"http://127.0.0.1:{port}"
