"""A student reads each kind of number from the screen, codes, hands in, and restores the work."""

import json
import re
import shutil
from urllib.parse import urlencode

from playwright.sync_api import expect

from benchmarks.harness import PLAYER, skip_to_end
from tests.browser.code.student import EXERCISES, check, wait_for_python, written
from tests.browser.homework.test_homework_page import PATIENT, saved
from tests.browser.pages import go, link, new_run, passes_axe, press, type_value
from tests.paths import FIXTURES

CODE = f"# <b>mine</b>\n{EXERCISES[0].solution}"


def loss_at_step(page, words):
    step = re.search(r"at step ([\d,]+)", words)[1].replace(",", "")
    go(page, urlencode(link(page) | {"at": step}))
    expect(page.locator(PLAYER)).to_have_attribute("data-step", step)
    return re.search(r"loss (\S+)", page.locator(".gn-figure").first.inner_text())[1]


def diverging_rate(page, words):
    for at, rate in enumerate(re.search(r"diverges: (.*)\?", words)[1].split(", ")):
        if at:
            new_run(page, lambda rate=rate: type_value(page, "Learning rate", rate))
        skip_to_end(page)
        curve = page.get_by_role("img", name="Loss by step").get_attribute("aria-label")
        first, last = re.search(r"went from (\S+) to (\S+);", curve.replace(",", "")).groups()
        if float(last) > float(first):
            return rate
    return "0"


def dead_nodes(page, _):
    skip_to_end(page)
    press(page, "Layers", exact=True)
    press(page, "Outputs", exact=True)
    picture = page.get_by_role("img", name="Histograms of outputs at step 1,000")
    return str(sum(map(int, re.findall(r"(\d+) of 8 dead", picture.get_attribute("aria-label")))))


def best_step(page, _):
    skip_to_end(page)
    curve = page.get_by_role("img", name="best: step")
    return re.search(r"best: step ([\d,]+)", curve.get_attribute("aria-label"))[1]


def recall(page, words):
    skip_to_end(page)
    threshold = re.search(r"threshold ([\d.]+),", words)[1]
    slider = page.get_by_role("slider", name="Threshold")
    for _ in range(round(100 * (0.5 - float(threshold)))):
        slider.press("ArrowLeft")
    page.wait_for_url(f"**threshold={threshold}*")
    curve = page.get_by_role("img", name="Precision-recall curve").get_attribute("aria-label")
    return re.search(r"threshold: recall ([\d.]+%?)", curve)[1]


READERS = {
    "line": loss_at_step,
    "learning-rate": diverging_rate,
    "vanishing-gradients": dead_nodes,
    "overfitting": best_step,
    "rare-class": recall,
}


def start(page):
    page.get_by_label("Student ID").fill("s6", **PATIENT)
    page.get_by_label("Name").fill("A student")
    press(page, "Start")


def marked(page, server, path):
    page.goto(f"{server.url}/Teach?part=grade")
    expect(page.locator("input[type=file]").first).to_be_enabled(**PATIENT)
    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.locator(".gn-work")).to_be_visible(**PATIENT)
    return page.locator(".gn-work")


def test_each_kind_of_number_can_be_read_from_the_screen(visit_still, server, tmp_path):
    page = visit_still(f"/Homework?homework=Numbers&tasks={','.join(READERS)}&numbers=1")
    start(page)
    for name, read in READERS.items():
        page.locator(f".gn-task a[href*='lesson={name}']").click(**PATIENT)
        page.get_by_role("radio").first.check()
        page.get_by_role("link", name="Lock in").click()
        press(page, "Challenge", exact=True)
        press(page, "Find your number")
        expect(page.get_by_text("The run on screen has")).to_be_visible(**PATIENT)
        if (set_up := page.get_by_role("link", name="Set up this run")).count():
            new_run(page, set_up.click)
        expect(page.get_by_text("has these settings")).to_be_visible()
        page.get_by_label("Your answer").fill(
            read(page, page.locator(".gn-guide-words").inner_text())
        )
        expect(page.get_by_text("Your answer is noted")).to_be_visible()
        page.get_by_role("link", name="Finish this lesson").click()
    work = marked(page, server, saved(page, "Download my hand-in", tmp_path / "mine.json"))
    expect(work.locator("li")).to_have_text([re.compile("number ✓")] * len(READERS))


def test_code_and_written_answers_are_handed_in_restored_and_shown(
    visit_still, server, tmp_path, missing
):
    if not shutil.which("npm"):
        missing("Preparing Python for browsers needs Node.js and npm.")
    page = visit_still("/Teach")
    page.locator("[name='relu.py']").check()
    page.get_by_label("Points for ReLU").fill("2.5")
    page.get_by_label("Written question for ReLU").fill("Why <i>0</i>, & not 1?")
    passes_axe(page, missing)
    page.reload()
    homework = page.get_by_label("Link", exact=True).input_value()
    page.goto(homework)
    start(page)
    page.get_by_label("Why <i>0</i>, & not 1?").fill("It is flat there.")
    early = saved(page, "Download my hand-in", tmp_path / "early.json")
    page.locator(".gn-task a[href]").click()
    wait_for_python(page)
    other = page.context.new_page()  # opening other homework does not take this tab's from it
    other.goto(f"{server.url}/Homework?homework=Other&worksheet=1")
    start(other)
    expect(other.locator(".gn-task")).to_be_visible()
    other.close()
    check(page, CODE, "Your homework's own numbers")
    check(page, "def relu(sums):\n    return sums, sums", "Not yet")  # the passing code is kept
    page.get_by_role("link", name="Back to the homework").click()
    expect(page.locator(".gn-task-state")).to_have_text("✓ Passed")
    page.get_by_label("Why <i>0</i>").fill("Later words.")
    page.get_by_label("To restore your work").set_input_files(early)
    expect(page.get_by_text("It replaced 1 answer that")).to_be_visible()
    expect(page.locator(".gn-task-state")).to_have_text("✓ Passed")
    mine = saved(page, "Download my hand-in", tmp_path / "mine.json")
    assert json.loads(mine.read_bytes())["exercises"][0]["text"] == CODE

    page.evaluate("localStorage.clear()")
    page.goto(f"{server.url}/Homework")
    expect(page.get_by_text("Safari clears it after seven days")).to_be_visible()
    page.get_by_label("To restore your work").set_input_files(mine)
    expect(page.locator(".gn-task-state")).to_have_text("✓ Passed")
    expect(page.get_by_label("Why <i>0</i>")).to_have_value("It is flat there.")
    assert page.url.endswith(homework.split("?")[1])
    passes_axe(page, missing)
    page.locator(".gn-task a").click()
    wait_for_python(page)
    assert written(page) == CODE

    work = marked(page, server, mine)
    expect(page.get_by_role("cell", name="2.5 of 2.5")).to_be_visible()
    work.locator("summary").click()
    expect(work.locator("pre")).to_contain_text("# <b>mine</b>")
    expect(work).to_contain_text("It is flat there.")


def test_neither_the_number_question_nor_another_tab_replaces_work(visit):
    page = visit("/Homework?homework=Week+1&tasks=line&numbers=1")
    start(page)
    expect(page.locator(".gn-task a[href]")).to_be_visible(**PATIENT)
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("In a sentence").fill("From the other tab.")
    expect(page.get_by_label("In a sentence")).to_have_value("From the other tab.")
    other.close()
    page.locator(".gn-task a[href]").click()
    page.get_by_role("radio").first.check()
    page.get_by_role("link", name="Lock in").click()
    for part, nodes in (("Run", 3), ("Number", 2)):
        press(page, part, exact=True)
        type_value(page, "Hidden nodes", nodes)
        page.wait_for_url(f"**my_hidden={nodes}**")
    page.get_by_role("link", name="Finish this lesson").click()
    expect(page.locator(".gn-task-state")).to_contain_text("Challenge met", **PATIENT)


def test_a_browser_that_keeps_nothing_says_so(visit_still):
    page = visit_still("/Homework?homework=Week+1&worksheet=1")
    expect(page.get_by_text("not saving your work")).to_be_hidden()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    start(page)
    expect(page.get_by_role("alert")).to_contain_text("not saving your work")


def test_stored_answers_code_and_a_draft_lesson_open_whole(visit_still, server):
    page, stored = visit_still("/Teach"), (FIXTURES / "storage-course-v1.json").read_text("utf-8")
    page.evaluate("text => localStorage.setItem('glassnet', text)", stored)
    page.goto(f"{server.url}/Homework?{json.loads(stored)['doing']}")
    states = ["✓ Challenge met, and number given", "✓ Passed", "Write the report →"]
    expect(page.locator(".gn-task-state")).to_have_text(states, **PATIENT)
    expect(page.get_by_label("Why, at 2?")).to_have_value("=It overshoots.\nTwice.")
    page.goto(f"{server.url}/Teach?part=make&step=challenge")
    expect(page.locator(".gn-maker-status")).to_contain_text("Hidden nodes: 6", **PATIENT)
