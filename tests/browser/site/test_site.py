"""The published site, under a sub-path of a plain file host, with Python running in Chromium."""

import json
from dataclasses import asdict

import pytest
from playwright.sync_api import expect

from benchmarks.file_host import host_files
from benchmarks.harness import PLAYER, skip_to_end, wait_for_step
from nn_core import fit, preset
from nn_core.config import SETTINGS
from nn_core.config.controls import GROUPS
from nn_core.lessons.reading import all_lessons
from nn_core.live.address.place import read_place
from nn_core.live.address.visible_controls import has_control
from tests.browser.pages import go, type_value
from tests.browser.site.conftest import APP, PATIENCE_MS
from tests.browser.tour import PAGES, tour

PLAYBACK = f"document.querySelector('{PLAYER}').player.playback"


def wait_for_run(page, link):
    key = read_place(link, lambda: all_lessons()[0]).recipe.trained.key
    page.wait_for_selector(f"{PLAYER}[data-run='{key}']")


def plays_while_python_loads(page, host):
    wait_for_step(page, 2)
    page.get_by_label("Pause").click()
    page.wait_for_url("**at=*")
    page.get_by_role("button", name="Accuracy").click()
    page.get_by_role("button", name="XOR").click()
    wait_for_run(page, "dataset=xor")
    skip_to_end(page)
    page.get_by_text("A healthy run").wait_for()
    assert page.url.endswith(read_place("dataset=xor&curve=accuracy").link)

    page.get_by_role("button", name="Share").click()
    assert page.get_by_role("textbox", name="Link").input_value() == page.url
    page.get_by_role("button", name="Close").click()

    # A change waits, and says why. A failure is told, and can be got over.
    page.get_by_role("slider", name="Hidden nodes").press("ArrowRight")
    page.get_by_text("Loading Python").wait_for()
    page.get_by_role("button", name="Network", exact=True).first.click()
    page.get_by_role("slider", name="Hidden layers").press("ArrowRight")
    page.get_by_label("Nodes in layer 2").fill("4")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    host.refused = "python.bin"
    host.release()
    page.get_by_text("Python could not start").wait_for()
    host.refused = ""
    page.get_by_role("button", name="Try again").click()
    wait_for_run(page, "dataset=xor&hidden=9,4")
    expect(page.get_by_text("Loading Python")).to_be_hidden()


def has_every_setting(page):
    menus = page.locator(".site-more")
    for group, names in GROUPS.items():
        menus.get_by_role("button", name=group, exact=True).click()
        for setting in [SETTINGS[name] for name in names if has_control(preset("xor"), name)]:
            menus.get_by_text(setting.help).wait_for()
    page.get_by_role("combobox", name="Optimizer").select_option("momentum")
    type_value(page, "Batch size", 7)
    menus.get_by_role("button", name="Network", exact=True).click()
    page.get_by_label("Nodes in layer 2").fill("2.5")
    page.keyboard.press("Enter")
    page.get_by_text("must be a whole number from 1 to 64, not '2.5'").wait_for()
    page.get_by_label("Nodes in layer 2").fill("3")
    page.get_by_role("button", name="x₁x₂").click()
    link = "dataset=xor&hidden=9,3&optimizer=momentum&batch_size=7&features=x1,x2,x1_x2"
    wait_for_run(page, link)
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Menus and tools").click()
    page.get_by_alt_text("A QR code").wait_for()
    page.get_by_text("figures can differ slightly").wait_for()
    shared = page.get_by_role("textbox", name="Link").input_value()
    assert shared == f"{page.url}&controls=dataset,hidden,learning_rate,l2"
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Save").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Interactive page").click()
    assert b'id="recording"' in saved.value.path().read_bytes()

    page.get_by_role("button", name="Paint").click()
    page.get_by_text("Paint some points").wait_for()
    page.locator(".gn-paintable").click()
    page.wait_for_url("**&added=*")
    go(page, "dataset=table")
    page.get_by_text("A table of your own needs the full app").get_by_role("link").click()
    there = page.get_by_role("link", name="Open your run in the full app").get_attribute("href")
    assert there.startswith(f"{APP}/?dataset=table")
    page.go_back()


def trains_as_the_native_engine_does(page, host):
    for link in (
        "dataset=moons&hidden=5&learning_rate=0.1&seed=3&steps=600",
        "dataset=blobs&hidden=64,6&activation=tanh&optimizer=adam&learning_rate=0.01&steps=100",
        "dataset=slope&l2=0.001&steps=300",
        "dataset=mnist&hidden=16&activation=tanh&steps=10&distortion=0.5&train_size=500",
    ):
        assert not [path for path in host.asked if path.endswith(".npz")]
        go(page, link)
        wait_for_run(page, link)
        skip_to_end(page)
        native = asdict(fit(read_place(link).config).final)
        there = page.evaluate(f"{PLAYBACK}.end.final")
        for name in ("step", "train_loss", "test_loss", "train_accuracy", "test_accuracy"):
            assert there[name] == pytest.approx(native[name], abs=2e-4), (link, name)


def finishes_a_teachers_lesson(page):
    lesson = all_lessons()[0]["line"]
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="Mine </script>").click()
    page.get_by_role("radio").first.check()
    page.get_by_role("link", name="Lock in my guess").click()
    wait_for_run(page, "lesson=line")
    page.get_by_role("button", name="Explain what happened").click()
    page.get_by_role("button", name="Try the challenge").click()
    skip_to_end(page)
    page.get_by_text("Not yet").wait_for()
    page.get_by_role("slider", name="Hidden nodes").fill(str(lesson.solution.hidden[0]))
    wait_for_run(page, f"lesson=line&my_hidden={lesson.solution.hidden[0]}")
    skip_to_end(page)
    page.get_by_text("Challenge met").wait_for()


def leaves_each_page_behind(page, thorough):
    page.get_by_role("link", name="Train").click()
    page.locator(PLAYER).wait_for()
    tour(page, list(PAGES), thorough)


def returns_offline(page, host, url):
    page.evaluate("navigator.serviceWorker.ready.then(() => null)")
    host.refused = "/"
    for spelling in ("step_by_step/", "Step_by_step/index.html"):
        page.goto(f"{url}{spelling}?stage=2")
        page.wait_for_selector("[data-testid=walkthrough][data-stage='2']")
    page.goto(f"{url}Step_by_step?sheet=12&stage=3")  # a sheet that only Python knows
    page.wait_for_selector("[data-testid=walkthrough][data-stage='3']")
    assert page.url.startswith(f"{url}Step_by_step/?")
    page.get_by_role("link", name="Lessons").click()
    page.get_by_text("✓ Challenge met").wait_for()
    page.get_by_role("link", name="Train").click()
    go(page, "dataset=mnist&steps=10")
    wait_for_run(page, "dataset=mnist&steps=10")


def test_a_student_uses_the_site(published, browser, thorough):
    """One visit, since Python takes seconds to start."""
    runtime = [*published.glob("**/python-*/*"), *published.glob("**/engine-*/*")]
    assert sum(part.stat().st_size for part in runtime) < 9e6
    assert (published / "course/net/licences/numpy/LICENSE.txt").stat().st_size
    listed = json.loads((published / "course/net/glassnet-files.json").read_text())["files"]
    assert {"licences/MNIST.md", "licences/segno/LICENSE", "index.html"} <= set(listed)

    with host_files(published) as host, browser.new_context() as context:
        url, faults = f"{host.url}/course/net/", []
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on(
            "request",
            lambda r: r.url.removeprefix("blob:").startswith(host.url) or faults.append(r.url),
        )
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        host.withheld = "python.bin"
        host.lower_cases = True  # so the pages that are kept for offline use come by a redirect
        page.goto(f"{url}Full_app")
        page.get_by_text("To run it yourself").wait_for()
        page.get_by_role("link", name="Train").click()

        plays_while_python_loads(page, host)
        has_every_setting(page)
        trains_as_the_native_engine_does(page, host)
        finishes_a_teachers_lesson(page)
        leaves_each_page_behind(page, thorough)
        assert all(path.startswith("/course/net/") for path in host.asked)
        returns_offline(page, host, url)
        assert faults == []


def test_digits_play_before_all_have_come_and_their_card_leaves_with_their_run(published, browser):
    with host_files(published) as host, browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page, host.refused = context.new_page(), "mnist.2.bin"
        page.goto(f"{host.url}/course/net/?dataset=mnist&hidden=8&steps=100")
        wait_for_step(page, 2)
        page.get_by_label("Timeline").press("End")
        page.get_by_text("The site is out of reach").wait_for()
        page.get_by_role("button", name="XOR").click()
        expect(page.get_by_text("Loading data")).to_be_hidden(timeout=PATIENCE_MS)
        host.refused = ""
        page.go_back()
        wait_for_run(page, "dataset=mnist&hidden=8&steps=100")
        skip_to_end(page)
