"""What holds for every page: it fits, it can be read aloud, and it loads without a blank."""

import pytest

from benchmarks.harness import ROOT

SCREENS = [
    "/?steps=5",
    "/?dataset=mnist&hidden=16&steps=5",
    "/?projector=1&steps=5",
    "/Compare?sweep=seed=0,1&steps=50",
    "/Compare?view=pins&steps=50",
    "/Step_by_step",
    "/Lessons?lesson=line&guess=1&at=5",
    "/Draw",
]


@pytest.mark.parametrize("path", SCREENS)
def test_a_screen_fits_a_laptop_and_a_phone_and_passes_axe(visit, missing, path):
    page = visit(path, 1280, 720, color_scheme="dark" if "mnist" in path else "light")
    page.locator(".gn canvas").first.wait_for()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollHeight - main.clientHeight") <= 0

    axe = ROOT / "node_modules" / "axe-core" / "axe.min.js"
    if not axe.exists():
        missing("axe-core was not found. Install Node.js, then run: npm install")
    page.evaluate(axe.read_text("utf-8"))
    faults = page.evaluate("axe.run('.gn')")["violations"]
    serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []

    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        "(main => main.scrollWidth <= 390)(document.querySelector('[data-testid=stMain]'))"
    )


def test_a_picture_shows_before_any_script_has_run(visit):
    assert visit("/Compare", java_script_enabled=False).locator("#splash svg").is_visible()
