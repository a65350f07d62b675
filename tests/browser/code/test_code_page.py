"""The Code page in the app. Python takes seconds to start, so one visit does nearly everything."""

import json
import shutil

from playwright.sync_api import expect

from benchmarks.harness import serve, wait_for_step
from tests.browser.code.student import (
    EXERCISES,
    check,
    expect_training,
    stop_when_stuck,
    wait_for_python,
    written,
)
from tests.browser.pages import new_run, passes_axe, press, state

RELU = EXERCISES[0]
SECRET = "only_in_this_browser"


def downloaded(page, label):
    with page.expect_download() as download:
        press(page, label)
    return download.value.path().read_text("utf-8")


def types_without_being_trapped(page):
    wait_for_step(page, 3000)
    page.locator(".CodeMirror").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("for b in r:\n")
    page.keyboard.press("Tab")
    assert written(page) == f"{RELU.starter}for b in r:\n        "
    assert state(page, "player.playback.atEnd")  # R, B and Space are also the player's keys
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Check")).to_be_focused()
    press(page, "Start again")
    assert written(page) == RELU.starter
    press(page, "Bring back my code")
    assert "for b in r" in written(page)


def is_told_of_mistakes(page):
    check(page, f"print('<b>{SECRET}</b>')\n\n1 / 0", "Line 3: ZeroDivisionError")
    expect(page.get_by_role("log")).to_have_text(f"Line 1<b>{SECRET}</b>")
    expect(page.locator(".gn-error-line")).to_contain_text("1 / 0")
    check(page, "def relu(sums):\n    return sums ^ 2", "a power is written with **")
    check(page, "def relu(sums):\n    return sums * (sums > 0), 1 * (sums < 0)", "Not yet")
    expect_training(page, "built-in")
    new_run(page, page.get_by_role("button", name="Train with it anyway").click)
    expect_training(page, "one function of yours")


def passes_axe_and_fits(page, missing):
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollHeight - e.clientHeight") <= 0
    passes_axe(page, missing)


def test_a_student_writes_a_network_that_the_server_never_sees(visit_still, missing):
    if not shutil.which("npm"):
        missing("Preparing Python for browsers needs Node.js and npm.")
    page, sent = visit_still("/?dataset=xor&steps=5", 1280, 720), []
    page.on("request", lambda request: sent.append(f"{request.url} {request.post_data}"))
    wait_for_step(page, 0)
    assert not [each for each in sent if "python" in each]
    page.get_by_role("link", name="Code").click()
    wait_for_python(page)
    assert "dataset=moons" in page.url
    types_without_being_trapped(page)
    is_told_of_mistakes(page)
    passes_axe_and_fits(page, missing)

    looping = "print('before')\nwhile True:\n    pass"
    check(page, looping, "before")
    stop_when_stuck(page)
    assert written(page) == looping
    for exercise in EXERCISES[:5]:
        page.get_by_role("link", name=exercise.title).first.click()
        check(page, f"{exercise.solution}# {SECRET}", "Passed")
    press(page, "Train it on MNIST")
    page.locator(".gn-class-images").wait_for()
    expect_training(page, "your code alone")

    file = downloaded(page, "Download .py")
    assert all(exercise.solution in file for exercise in EXERCISES[:5])
    page.get_by_role("link", name="Train", exact=True).click()
    page.wait_for_url("**dataset=xor*")
    wait_for_step(page, 0)
    page.get_by_role("link", name="Code").click()
    page.wait_for_url("**dataset=mnist*exercise=update*")
    assert not [each for each in sent if SECRET in each or '"sources"' in each]


def test_without_python_the_page_has_the_exercises_and_the_notebook(visit_still, tmp_path):
    bare = {"PATH": str(tmp_path), "GLASSNET_CACHE": str(tmp_path)}
    with (tmp_path / "log").open("w") as log, serve(log=log, **bare) as server:
        page = visit_still("/Code?exercise=adam", 390, 800, url=server.url)
        alert = page.get_by_role("alert").filter(has_text="Your code cannot run here")
        expect(alert).to_contain_text("--parts")
        expect(alert).to_contain_text("install Node.js")
        expect_training(page, "built-in")
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
        page.get_by_label("Your Python code").fill(f"# {SECRET}")
        assert SECRET in downloaded(page, "Download .py")
        assert json.loads(downloaded(page, "Download the notebook"))["cells"]
