"""The server's side of --train-in-browser: the files that it prepares, and the runs it takes."""

import asyncio
import logging
import re
import subprocess
import sys
from dataclasses import replace

from nn_core.lessons.reading import all_lessons
from nn_core.live.protocol import VIEWS
from nn_core.live.protocol.request import Request
from nn_core.live.work.workers import Thread
from nn_core.publishing import served, stand_in
from nn_core.publishing.browser_python import BrowserPython
from nn_core.refusal import Refusal
from tests.paths import ROOT


class Here(Thread):
    """A worker in this process, where the test's patches apply."""

    def stop(self):
        """There is no process to end."""


async def settled(python, again=False):
    while "doing" in (state := await python.describe(again)):
        pass
    return state


def test_without_node_the_server_says_what_to_install(tmp_path, monkeypatch, complete, caplog):
    monkeypatch.setenv("GLASSNET_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    python = served.ServedPython(dict, tmp_path)

    async def scene():
        return await settled(python), await python.file("anything")

    state, file = complete(scene())
    assert "install Node.js" in state["problem"]
    assert file is None and state["problem"] in caplog.text and "Traceback" not in caplog.text


def test_files_are_prepared_once_and_again_after_a_failure_or_an_edited_lesson(
    tmp_path, monkeypatch, complete, caplog
):
    lessons, fetched = [all_lessons()[0]], []

    def fetch(package):
        fetched.append(package.name)
        if len(fetched) == 1:
            raise Refusal("could not fetch it: no network")

    def browser_python(lessons):
        name = f"engine/{lessons['line'].title}"
        return BrowserPython({name: b"code"}, {"data/a": b"a"}, {"loader": name})

    monkeypatch.setenv("GLASSNET_CACHE", str(tmp_path / "cache"))
    for name, value in {"fetch": fetch, "runtime": dict, "browser_python": browser_python}.items():
        monkeypatch.setattr(served, name, value)
    monkeypatch.setattr(served, "Process", Here)
    caplog.set_level(logging.INFO, "glassnet.server")
    python = served.ServedPython(lambda: lessons[0], tmp_path / "files")

    async def scene():
        assert fetched == []
        for state in await asyncio.gather(*(settled(python) for _ in range(5))):
            assert "no network" in state["problem"] and "internet" in state["problem"]
        assert "problem" in await settled(python) and fetched == ["pyodide"]

        first = await settled(python, again=True)
        assert "step 2 of 6: Fetching numpy with pip" in caplog.text
        assert await settled(python, again=True) is first
        assert (await python.file("data/a")).read_bytes() == b"a"
        assert await python.file("../cache") is None

        lessons[0] = lessons[0] | {"line": replace(lessons[0]["line"], title="Edited")}
        second = await settled(python)
        assert second["listing"]["loader"] == "engine/Edited"
        assert first["edition"] != second["edition"] == python.edition
        assert await python.file(first["listing"]["loader"])

        restarted = served.ServedPython(lambda: lessons[0], tmp_path / "again")
        assert (await restarted.file("engine/Edited")).read_bytes() == b"code"

    complete(scene())


def test_the_server_stands_in_only_for_default_runs(host):
    def takes(link, **parts):
        return stand_in.stands_in(Request({"link": link, "isLoading": True, **parts}, host))

    for usual in ("", "dataset=mnist&at=30", "set_dataset=xor", "lesson=line&guess=2"):
        assert takes(usual)
    for own in ("set_l2=0.01", "seed=1", "preset=mnist-conv-best", "sweep=seed=1,2", "pin=l2%3D1"):
        assert not takes(own)
    assert not takes("lesson=line&part=Challenge&deal=7")

    assert takes("off=1:1", isLoading=False, begun="at=5")
    assert not takes("set_dataset=xor", isLoading=False, begun="")
    assert not takes("", isLoading=False)


def test_a_cache_that_cannot_be_used_is_named(tmp_path, monkeypatch, complete):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GLASSNET_CACHE", str(tmp_path / "file" / "cache"))
    problem = complete(settled(served.ServedPython(dict, tmp_path)))["problem"]
    assert "GLASSNET_CACHE" in problem and "Node.js" not in problem


def test_the_browsers_routes_name_real_views():
    text = (ROOT / "static/site/routing.js").read_text("utf-8")
    lists = re.findall(r"const (?:\w+_VIEWS|FIRST_SCREENS) = (.*?);", text, re.DOTALL)
    assert len(lists) == 3
    assert set(re.findall(r'"([\w-]+)"', "".join(lists))) <= set(VIEWS)


def test_the_ordinary_app_loads_none_of_it_until_it_is_asked():
    code = """
import asyncio, sys, app
from ui.shell import server
assert b"sliders" in asyncio.run(server.respond({"view": "place"}))
assert "nn_core.publishing.packages" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
