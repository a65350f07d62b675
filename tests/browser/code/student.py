"""Ways to work the Code page, in the app and on a site."""

from playwright.sync_api import expect

from benchmarks.harness import PLAYER
from nn_core.exercises.reading import all_exercises
from tests.browser.pages import press

EXERCISES = list(all_exercises().by_name.values())
_EDITOR = "document.querySelector('.CodeMirror').CodeMirror"


def wait_for_python(page):
    page.locator(".gn-pieces dd").first.wait_for(timeout=120_000)
    page.locator(".CodeMirror").wait_for()


def written(page):
    return page.evaluate(f"{_EDITOR}.getValue()")


def write(page, source):
    page.evaluate(f"{_EDITOR}.focus(); {_EDITOR}.execCommand('selectAll')")
    page.keyboard.insert_text(source)
    page.wait_for_function(f"source => {_EDITOR}.getValue() === source", arg=source)


def check(page, source, says=""):
    write(page, source)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Results")).to_contain_text(says)


def expect_training(page, whose):
    expect(page.get_by_test_id("whose")).to_contain_text(whose)
    page.locator(f"{PLAYER}[data-problem=false]:not(.gn-behind)").wait_for()


def stop_when_stuck(page):
    page.get_by_text("taking a long time").wait_for()
    press(page, "Stop")
