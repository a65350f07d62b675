"""Publishing's care for files and downloads, and a run saved as one page."""

import hashlib
import json
import subprocess
import tomllib

import numpy as np
import pytest

from benchmarks.harness import PLAYER, ROOT, skip_to_end, wait_for_step
from nn_core import arrays, fit, preset
from nn_core.cli import main
from nn_core.config import SETTINGS
from nn_core.config.controls import GROUPS
from nn_core.live.views.forms import OFFERED
from nn_core.publishing import folder, packages
from nn_core.publishing.runtime import read_folder


def test_publishing_again_replaces_and_removes_only_its_own_files(tmp_path):
    (tmp_path / ".nojekyll").touch()
    folder.write(tmp_path, {".nojekyll": b"", "index.html": b"1", "a/b/old": b"1", "c/old": b"1"})
    (tmp_path / "c/notes").write_bytes(b"mine")
    folder.write(tmp_path, {"index.html": b"2", "d/new": b"2"})
    left = read_folder(tmp_path)
    assert json.loads(left.pop(folder.LIST)) == {"version": 1, "files": ["d/new", "index.html"]}
    assert left == {".nojekyll": b"", "c/notes": b"mine", "d/new": b"2", "index.html": b"2"}
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("name", ["index.html", "a"])
def test_a_file_in_the_way_stops_everything(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(ValueError, match=f"{name} was not written by Glassnet"):
        folder.write(tmp_path, {"a/b": b"1", "index.html": b"1"})
    assert read_folder(tmp_path) == {name: b"mine"}


def test_the_first_version_of_the_list_is_read(tmp_path):
    (tmp_path / folder.LIST).write_bytes((ROOT / "tests/fixtures/site-files-v1.json").read_bytes())
    assert folder.written_before(tmp_path) == {"Lessons/index.html", "index.html"}


@pytest.mark.parametrize(
    "text", ["", "[]", '{"version": 2, "files": []}', '{"version": 1, "files": ["../beside"]}']
)
def test_a_list_that_cannot_be_trusted_is_refused(tmp_path, text, capsys):
    (tmp_path / folder.LIST).write_text(text)
    assert main(["publish", str(tmp_path)]) == 2
    assert "publish to a new folder" in capsys.readouterr().err


def test_bad_lessons_are_refused(tmp_path, capsys):
    words = ["publish", str(tmp_path / "site"), "--lessons", str(tmp_path)]
    assert main(words) == 2
    assert "no folder of .toml files" in capsys.readouterr().err
    (tmp_path / "mine.toml").write_text('title = "Mine"')
    assert main(words) == 2
    assert "mine.toml" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_package_is_checked_and_cached_and_failures_are_named(tmp_path, monkeypatch):
    package = packages.Package("pip", "thing", "1.0", hashlib.sha256(b"right").hexdigest())
    gifts = [None, b"wrong", b"right", b"right"]

    def pip(command, cwd, **_):
        assert command[-1] == "thing==1.0"
        if gift := gifts.pop(0):
            (cwd / "thing.whl").write_bytes(gift)
        return subprocess.CompletedProcess(command, not gift, b"", b"Retrying\nERROR: no network")

    monkeypatch.setenv("GLASSNET_CACHE", str(tmp_path))
    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(ValueError, match=r"fetch thing 1\.0 with pip: ERROR: no network"):
        packages.fetch(package)
    with pytest.raises(ValueError, match="is not the file that Glassnet was tested with"):
        packages.fetch(package)
    assert packages.fetch(package) == packages.fetch(package) == b"right"
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(b"damaged")
    assert packages.fetch(package) == b"right"
    assert gifts == []

    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match=r"npm was not found: install Node\.js"):
        packages.fetch(packages.PYODIDE)


@pytest.mark.parametrize("shapes", [((5, 70), (70, 3)), ((5, 70), (2, 70, 3)), ((70,), (70, 3))])
def test_the_browsers_product_is_the_same_product(shapes, monkeypatch):
    left, right = (np.random.default_rng(0).random(shape, np.float32) for shape in shapes)
    monkeypatch.setattr(arrays, "IN_BROWSER", True)
    np.testing.assert_allclose(arrays.matmul(left, right), left @ right, rtol=1e-5, strict=True)


@pytest.mark.parametrize("dataset", OFFERED)
def test_every_value_that_a_menu_offers_is_taken(ask, dataset):
    link = f"dataset={dataset}"
    menus = ask(view="train-page", link=link)[0]["menus"]
    fields = [field for group in GROUPS for field in menus[group] if field["name"] in SETTINGS]
    assert {"hidden", "steps"} <= {field["name"] for field in fields}
    for field in [field for field in fields if field["kind"] != "layers"]:
        values = [value for value, _ in field.get("options", ())]
        assert field["kind"] not in ("stops", "choice") or field["value"] in values
        for text in (*values, field["value"]):
            SETTINGS[field["name"]].parse(text)


@pytest.mark.parametrize("flag", ["--app", "--source"])
def test_a_link_to_the_full_app_must_be_a_web_address(flag, tmp_path, capsys):
    assert main(["publish", str(tmp_path / "site"), flag, "example.org"]) == 2
    assert f"{flag} must begin with https://" in capsys.readouterr().err


def test_the_site_has_the_apps_colours():
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"]
    light, dark = (ROOT / "static/site/theme.css").read_text().split("@media")
    for name, sheet in (("light", light), ("dark", dark)):
        assert [colour for colour in theme[name].values() if colour not in sheet] == []


@pytest.fixture
def look_at(browser):
    """Open a file. Any error, or request for anything else, fails."""
    faults = []

    def look_at(path):
        page = context.new_page()
        page.goto(path.as_uri())
        page.on("request", lambda r: r.url.startswith("data:") or faults.append(r.url))
        return page

    with browser.new_context(offline=True) as context:
        context.on("weberror", lambda error: faults.append(error.error.stack))
        yield look_at
    assert faults == []


def test_a_saved_page_opens_where_it_was_paused_and_plays(ask, look_at, tmp_path):
    header = {}
    while "file" not in header:
        header, files = ask(view="save", kind="page", link="at=100&curve=accuracy")
    content = files["file"].tobytes()
    assert header["file"] == "glassnet-run.html" and len(content) < 1e6
    (tmp_path / "run.html").write_bytes(content)
    page = look_at(tmp_path / "run.html")
    wait_for_step(page, 100)
    assert page.get_by_role("button", name="Accuracy", pressed=True).is_visible()
    assert page.get_by_role("button", name="Play", exact=True).is_visible()
    skip_to_end(page)
    assert f"{fit(preset()).final.test_accuracy:.1%}" in page.locator(".gn-test").inner_text()
    page.locator(".gn-diagram").hover()
    page.get_by_role("button", name="Switch off").first.click()
    page.wait_for_url("**off=1:1")
    page.get_by_role("button", name="Switch off", pressed=True).wait_for()

    # Slides may put it in a frame that has no address to write to.
    page.set_content('<iframe sandbox="allow-scripts" width="1100" height="650"></iframe>')
    page.locator("iframe").evaluate("(frame, text) => { frame.srcdoc = text; }", content.decode())
    slide = page.frame_locator("iframe")
    slide.get_by_role("button", name="Accuracy", pressed=True).wait_for()
    slide.get_by_role("button", name="Loss", pressed=False).click()
    slide.get_by_role("button", name="Loss", pressed=True).wait_for()
    slide.get_by_role("button", name="Play", exact=True).click()
    slide.get_by_role("button", name="Pause").wait_for()


def test_the_command_line_writes_pages(look_at, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    digits = ["--dataset=mnist", "--hidden=4", "--steps=3", "--train-size=100"]
    assert main(["train", *digits, "--save=m.npz", "--page=a.html"]) == 0
    assert main(["export", "m.npz", "b.html"]) == 0
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    page = look_at(tmp_path / "a.html")
    wait_for_step(page, 0)
    page.locator(".gn-digits .gn-tabs [name=raw]").click()
    page.wait_for_function(f"document.querySelector('{PLAYER}').player.playback.scene.raw")

    name = "</script><script>throw 1</script>"
    rows = [f"{n % 7},{n % 5},{n % 3},{name if n % 2 else 'b'}" for n in range(60)]
    (tmp_path / "t.csv").write_text("\n".join(["x,y,z,kind", *rows]))
    table = ["--csv=t.csv", "--target=kind", "--steps=5", "--save=t.npz"]
    assert main(["train", *table, "--page=t.html"]) == 0
    skip_to_end(look_at(tmp_path / "t.html"))

    for words, problem in (
        (["train", "--page=m.npz"], "must end in .html"),
        (["train", "--page=none/a.html"], "no folder"),
        (["train", "--hidden=100", "--page=c.html"], "only what the app can"),
        (["train", "--sweep=l2=0,1", "--page=c.html"], "cannot go with --sweep"),
        (["export", "t.npz", "c.html"], "does not hold its table"),
    ):
        assert main(words) == 2
        assert problem in capsys.readouterr().err


def test_publishing_leaves_out_a_lesson_on_a_table_and_says_why(tmp_path, capsys, monkeypatch):
    text = (ROOT / "tests/fixtures/release-1/1-line.toml").read_text("utf-8")
    text = text[: text.index("[[claims]]")].replace('"circles"', '"table"')
    (tmp_path / "mine.toml").write_text(f'{text}\n[table]\nfile = "a.csv"\ntarget = "b"', "utf-8")
    (tmp_path / "a.csv").write_text("a,b")

    def names(lessons, *_, **__):
        return {"index.html": " ".join(lessons).encode()}

    monkeypatch.setattr("nn_core.cli.publish.site_files", names)
    assert main(["publish", str(tmp_path / "site"), "--lessons", str(tmp_path)]) == 0
    assert "mine is left out: only the full app can train on a table" in capsys.readouterr().out
    assert {"line", "mine"} & set((tmp_path / "site/index.html").read_text().split()) == {"line"}
