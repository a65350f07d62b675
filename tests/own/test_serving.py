"""`serve --parts`, without a browser: real workers, whose tables never list the file's parts."""

import asyncio
import sys
from pathlib import Path

import pytest

from nn_core import Refusal, fit, preset
from nn_core.live import Host, answer
from nn_core.live.address.forms.train import train_form
from nn_core.live.address.place import read_place
from nn_core.live.address.sweep_choice import usual_values
from nn_core.live.protocol.wire import unpack
from nn_core.live.running.own_model import model_of
from nn_core.live.work import parts_file
from nn_core.live.work.parts_file import PartsFile
from nn_core.live.work.uploads import Upload
from nn_core.live.work.workers import server_scheduler
from nn_core.model import Model, model_bytes
from nn_core.own.files import install
from tests.own.examples import PARTS_FILE, WRONG_SLOPE, define

pytestmark = pytest.mark.usefixtures("own_parts")
LINK = "activation=bent&loss=smooth&optimizer=signs&steps=20"
CHANGED = PARTS_FILE.replace("1.0", "0.5").replace("A line", "One line")


@pytest.fixture(scope="module")
def scheduler():
    scheduler, processes = server_scheduler(1)
    yield scheduler
    for process in processes:
        process.stop()


@pytest.fixture
def host(scheduler):
    return Host(scheduler)


@pytest.fixture
def watched(scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return PartsFile(Path(tmp_path, "my.py"), scheduler)


def finished(ask, **request):
    while True:
        header, _ = ask(**request)
        assert "problem" not in header, request
        if header.get("done", "share" not in header):
            return header


def test_every_view_uses_the_latest_code(ask):
    found, sweep = [], "sweep=activation=relu,bent&sweep=loss=softmax,smooth&steps=20"
    for text in (PARTS_FILE, CHANGED):
        define(text)
        for view in ("layers", "landscape", "pins"):
            finished(ask, view=view, link=LINK)
        held = finished(ask, view="preview", link=LINK, step=5)
        stages = finished(ask, view="walk", link=f"{LINK}&network=run")["stages"]
        assert stages[2]["source"][0] == "my.py" and stages[2]["source"][1] in text
        table = finished(ask, view="sweep-file", link=sweep, kind="csv")
        grid = ask(view="sweep", link=sweep)[0]["grid"]
        found.append([ask(view="run", link=LINK)[0]["run"], held["frames"], stages[2], grid])
        assert table["file"] == "glassnet-results.csv"
    assert all(before != after for before, after in zip(*found, strict=True))


def test_the_menus_gain_parts():
    def losses(link):
        fields = [field for menu in train_form(read_place(link)).menus.values() for field in menu]
        return [name for field in fields if field.name == "loss" for name, _ in field.options]

    assert losses("dataset=wave") == [] and "bent" not in usual_values(preset(), "activation")
    define()
    assert losses("dataset=wave") == ["squared", "smooth"]
    assert "bent" in usual_values(preset(), "activation")


def test_an_opened_model_follows_the_file(host, complete):
    code = define()
    content = model_bytes(Model.from_run(fit(preset(activation="bent", steps=1))))
    digest = host.uploads.add("me", "model", "m.npz", Upload.of(content))

    async def open_with_each_version():
        assert (await model_of(host, "me", digest))[0].config.has_own_code
        for text, said in ((CHANGED, "other outputs"), (CHANGED.replace("bent", "b"), "define")):
            install(define(text), code)
            with pytest.raises(Refusal, match=said):
                await model_of(host, "me", digest)

    complete(open_with_each_version())


def test_a_broken_file_leaves_the_last_good_code_in_use(watched, complete, monkeypatch):
    def save(text):
        watched.path.write_text(text)
        complete(watched.load())
        return watched.status()

    good = save(WRONG_SLOPE)
    assert not good["problem"] and "slope of bent is wrong" in good["warnings"][0]
    assert "Python quit" in save("import os; os._exit(0)")["problem"]
    with monkeypatch.context() as patch:
        patch.setattr(parts_file, "MOST_SECONDS", 0.3)
        status = save(PARTS_FILE.replace("    errors =", "    while True: pass\n    errors ="))
    assert status["problem"].startswith("my.py, line 15: it was still running")
    assert status["code"] == good["code"] and read_place(LINK).notes == ()
    status = save(PARTS_FILE.replace("bent", "curved"))
    assert (status["problem"], status["warnings"], list(status["gone"])) == ("", [], ["bent"])


def test_a_save_clears_a_loop_that_began_in_training(watched, host, complete, monkeypatch):
    monkeypatch.setattr(parts_file, "GRACE_SECONDS", 0)
    loop = "    while step == 9: pass\n    return 0.05"
    watched.path.write_text(PARTS_FILE.replace("    return 0.05", loop))

    async def run():
        return unpack(await answer({"view": "pins", "link": LINK}, host))[0]

    async def mend():
        await watched.load()
        watching, caught = asyncio.create_task(watched.watch()), asyncio.create_task(run())
        watched.path.with_suffix(".new").write_text(PARTS_FILE)
        watched.path.with_suffix(".new").replace(watched.path)
        stopped = await caught
        watching.cancel()
        return stopped, await run()

    stopped, mended = complete(mend())
    assert "endless loop" in str(stopped) and "problem" not in mended
