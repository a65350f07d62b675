"""The server as a host runs it: its routes' limits, a restart, and stopping it."""

import http.client
import json
import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, serve, skip_to_end, wait_for_step
from nn_core.live.wire import unpack
from tests.pages import TABLE, link, nudge, press, shown, upload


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


def test_a_click_counts_however_soon_another_rerun_follows(visit):
    page = visit("/?steps=1&at=0")
    wait_for_step(page, 0)
    press(page, "Data", exact=False)
    button = page.get_by_role("button", name="Regenerate")
    for delay in range(8):
        overtake = "dispatchEvent(new PopStateEvent('popstate'))"
        button.evaluate(
            f"button => {{ button.click(); setTimeout(() => {overtake}, {delay + 1}) }}"
        )
        page.wait_for_url(f"**&data_seed={delay + 1}*")
        page.wait_for_selector("[data-test-script-state=notRunning]")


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
        server.process.send_signal(signal.SIGTERM)
        server.process.wait(30)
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
