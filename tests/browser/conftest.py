"""Firefox and WebKit, through their own remote controls."""

import http.client
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

import psutil
import pytest
from websockets.sync.client import connect

from benchmarks.harness import free_port

QUIET_FIREFOX = {
    "network.dns.disabled": True,  # so that nothing in the background can reach any host
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
}


@contextmanager
def running(*command, **environment):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, env=os.environ | environment, **quiet) as process:
        try:
            yield
        finally:
            for member in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    member.terminate()


def once_up(attempt):
    for _ in range(600):
        with suppress(OSError):
            return attempt()
        time.sleep(0.1)
    return attempt()


def in_firefox(program, folder, url, script):
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in QUIET_FIREFOX.items()]
    (folder / "user.js").write_text("\n".join(lines))
    port, numbers = free_port(), count()
    options = ["--headless", "--no-remote", "--profile", folder, f"--remote-debugging-port={port}"]
    with (
        running(program, *options, HOME=str(folder)),
        once_up(lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None)) as line,
    ):

        def send(method, **parameters):
            line.send(json.dumps({"id": next(numbers), "method": method, "params": parameters}))
            return json.loads(line.recv(300))["result"]

        send("session.new", capabilities={})
        tab = send("browsingContext.create", type="tab")["context"]
        send("browsingContext.navigate", context=tab, url=url, wait="complete")
        reply = send(
            "script.evaluate", expression=script, target={"context": tab}, awaitPromise=True
        )
        return reply["result"]["value"]


def in_webkit(program, folder, url, script):
    port = free_port()

    def send(path, **body):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        connection.request("POST", path, json.dumps(body))
        return json.load(connection.getresponse())["value"]

    software = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "HOME": str(folder)}
    with running("xvfb-run", "-a", program, f"--port={port}", "--host=127.0.0.1", **software):
        wanted = {"alwaysMatch": {"timeouts": {"script": 290_000}}}
        session = f"/session/{once_up(lambda: send('/session', capabilities=wanted))['sessionId']}"
        send(f"{session}/url", url=url)
        return send(f"{session}/execute/sync", script=f"return {script}", args=[])


@pytest.fixture(
    params=[(["firefox-esr", "firefox"], in_firefox), (["WebKitWebDriver"], in_webkit)],
    ids=["Firefox", "WebKit"],
)
def run_at(request, missing, tmp_path):
    """Open a URL in the browser, run a script there, and get the JSON that it gives."""
    programs, visit_with = request.param
    program = next(filter(None, map(shutil.which, programs)), None)
    if not program or (visit_with is in_webkit and not shutil.which("xvfb-run")):
        packages = "firefox-esr webkit2gtk-driver xvfb xauth"
        missing(f"Firefox or WebKit was not found (on Debian: apt-get install {packages}).")
    return lambda url, script: json.loads(visit_with(program, tmp_path, url, script))
