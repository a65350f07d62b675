"""The examples in the docs run, their links lead somewhere, and every setting is described."""

import importlib
import re
import shlex
import subprocess
import sys

import pytest

import glassnet
import nn_core
from nn_core import fit
from nn_core.cli import main
from nn_core.config import SETTINGS
from nn_core.config.presets import PRESETS
from nn_core.lessons.measures import MEASURES, meets
from nn_core.lessons.reading import all_lessons, read_lesson
from tests.paths import ROOT

DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *DOCS]


def text(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(page, kinds="python|console"):
    return re.findall(rf"^```({kinds})\n(.*?)^```", text(page), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page.name for page in DOCS if blocks(page.name)])
def test_examples_run_in_order(page, tmp_path, monkeypatch, own_parts):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for kind, code in blocks(page):
        if kind == "python":
            exec(code, names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            program, *words = shlex.split(line.removeprefix("$ "), comments=True) or [""]
            if program == "glassnet":
                assert main(words) == 0, line
            elif program == "python":
                subprocess.run([sys.executable, *words], check=True)


def test_the_example_lesson_is_a_true_one(tmp_path):
    ((_, code),) = blocks("lessons.md", "toml")
    (tmp_path / "9-xor.toml").write_text(code, "utf-8")
    lesson = read_lesson(tmp_path / "9-xor.toml")
    assert meets(fit(lesson.config), lesson.claims[0].expect)
    assert meets(fit(lesson.solution), lesson.goal)


def test_the_example_exercise_can_be_solved(tmp_path):
    ((_, code),) = blocks("code.md", "toml")
    (tmp_path / "softsign.exercise.toml").write_text(code, "utf-8")
    out = tmp_path / "a.ipynb"
    assert main(["exercises", str(out), "--lessons", str(tmp_path)]) == 0
    assert "9. Softsign" in out.read_text()


def anchors(page):
    """The anchor that GitHub gives each heading. A comment in a code block is not a heading."""
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.+)$", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)]+)", page.read_text("utf-8")):
        target, _, anchor = link.partition("#")
        if "lesson=" in target:
            assert target.split("lesson=")[1] in all_lessons()[0]
        elif not target.startswith("http"):
            linked = page.parent / target if target else page
            assert linked.exists(), link
            assert not anchor or anchor in anchors(linked), link


def test_the_readme_lists_every_page_of_the_manual():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in DOCS if f"](docs/{page.name}) |" not in readme] == []


def test_every_setting_choice_preset_and_measure_is_described():
    choices = [name for s in SETTINGS.values() for name in getattr(s.kind, "labels", ())]
    assert [n for n in (*SETTINGS, *choices, *PRESETS) if f"`{n}`" not in text("settings.md")] == []
    assert [name for name in MEASURES if f"`{name}`" not in text("lessons.md")] == []


def test_the_public_names_are_those_that_their_modules_list():
    rows = re.findall(r"^\| `(nn_core[\w.]*)` \| (.*) \|$", text("python.md"), re.MULTILINE)
    assert len(rows) > 15
    for module, names in rows:
        assert re.findall(r"`(\w+)`", names) == importlib.import_module(module).__all__
    assert all(getattr(glassnet, name) is getattr(nn_core, name) for name in nn_core.__all__)
