"""Homework in a browser: set, done, handed in and marked."""

import csv
import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from nn_core.homework.assignment import Assignment
from nn_core.homework.pencil import own_sheet, questions
from tests.paths import FIXTURES

HAND_INS = sorted((FIXTURES / "hand-ins").glob("*.json"))
STORED = FIXTURES / "storage-homework-v1.json"
PATIENT = {"timeout": 60_000}


def saved(page, button, path):
    with page.expect_download(**PATIENT) as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path)
    return path


def set_and_do(page, folder, look=lambda page: None):
    """From the list of lessons to a hand-in. The published site is taken the same way."""
    page.get_by_role("link", name="Teach").click(**PATIENT)
    page.get_by_label("Title").fill("Week 1", **PATIENT)
    for box in ("[name=line]", "[name=learning-rate]"):
        page.locator(box).check()
    page.locator("[name=worksheet]").check()
    page.get_by_label("Each lesson also asks for a number").uncheck()
    link = page.get_by_label("Link", exact=True).input_value()
    tasks, edition = urlsplit(link).query.split("&edition=")
    assert tasks == "homework=Week+1&tasks=line,learning-rate&worksheet=1"
    page.locator("[name=worksheet]").uncheck()  # a slip makes no new homework
    page.locator("[name=worksheet]").check()
    expect(page.get_by_label("Link", exact=True)).to_have_value(link)
    expect(page.get_by_alt_text("A QR code")).to_be_visible(**PATIENT)
    look(page)

    # A fixed edition, since on some sheets a wrong sign gives the same number as another slip.
    link, edition = link.replace(edition, "1" * len(edition)), "1" * len(edition)
    page.goto(link)
    page.get_by_label("Student ID").fill("S004", **PATIENT)
    page.get_by_label("Name").fill("=Student")
    page.get_by_role("button", name="Start").click()
    page.locator(".gn-task a[href*=deal]").first.click(**PATIENT)
    page.get_by_role("radio").first.check()
    page.get_by_role("link", name="Lock in").click()
    page.get_by_role("button", name="Challenge", exact=True).click()
    for nodes in range(1, 4):
        page.get_by_role("slider", name="Hidden nodes").press("ArrowRight")
        page.wait_for_url(f"**my_hidden={nodes}**")
    expect(page.get_by_text("Challenge met")).to_be_visible(**PATIENT)
    look(page)
    page.get_by_role("link", name="Reset the settings").click()  # what was met still stands
    expect(page.get_by_role("note")).to_contain_text("You are doing “Week 1”")
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("note")).to_contain_text("You have left “Week 1”")
    look(page)
    page.get_by_role("link", name="Back to the homework").click()
    assert "S004" not in page.url

    page.get_by_role("link", name="Worksheet").click(**PATIENT)
    page.get_by_role("button", name="Next").click()
    first, second = questions(own_sheet(Assignment(f"Week 1 #{edition}", (), True), "s004"))[:2]
    page.get_by_label("z₁", exact=True).fill(str(first.answer))
    page.get_by_label("z₂", exact=True).fill(str(-second.answer))
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".gn-answer")).to_have_text(["✓", "✗ not yet"])
    look(page)
    page.get_by_label("z₂", exact=True).fill(str(second.answer))
    page.reload()
    expect(page.get_by_text("This stage is right")).to_be_visible(**PATIENT)
    page.get_by_role("link", name="Back to the homework").click()
    page.get_by_label("In a sentence").fill("Three lines close a shape.")
    expect(page.locator(".gn-task-state")).to_have_text(
        ["✓ Challenge met", "Start →", "Continue →"], **PATIENT
    )
    look(page)
    return saved(page, "Download my hand-in", folder / "mine.json")


def mark(page, mine, look=lambda page: None):
    (junk := mine.with_name("<b>notes.json")).write_text("{")
    for files, students in ((HAND_INS, 3), ([mine, junk], 4)):
        expect(page.locator("input[type=file]").first).to_be_enabled(**PATIENT)
        page.locator("input[type=file]").first.set_input_files(files)
        expect(page.get_by_text(f"Week 1: {students} students")).to_be_visible(**PATIENT)
    expect(page.get_by_role("row", name="<b>notes.json")).to_contain_text("damaged")
    expect(page.get_by_role("row", name="Weighted sums")).to_contain_text("1 × wrong sign")
    look(page)
    marks = saved(page, "Download the gradebook", mine.with_name("marks.csv"))
    rows = list(csv.DictReader(marks.read_text("utf-8-sig").splitlines()))
    assert [row["score"] for row in rows] == ["3.0", "1.96", "1.33", "1.07"]
    assert (rows[3]["name"], rows[3]["line: settings"]) == ("'=Student", "hidden 3")
    page.get_by_role("button", name="Forget these files").click()
    expect(page.get_by_text("held in memory")).to_be_visible()


def test_homework_is_set_done_and_marked(visit_still, server, tmp_path):
    page = visit_still("/Lessons")
    mine = set_and_do(page, tmp_path)
    assert json.loads(mine.read_bytes())["lessons"][0]["guessed_right"] is False
    theirs = page.locator(".gn-task a").first.get_attribute("href")
    page.get_by_role("button", name="Change").click()
    page.goto(theirs)
    expect(page.get_by_label("Student ID")).to_be_visible(**PATIENT)
    page.goto(f"{server.url}/Teach")
    page.get_by_text("Mark hand-ins").click()
    mark(page, mine)


def test_stored_work_opens_and_a_point_stands_though_its_playback_never_ended(visit, server):
    page = visit("/Teach")
    page.evaluate("text => localStorage.setItem('glassnet', text)", STORED.read_text("utf-8"))
    homework = f"{server.url}/Homework?homework=Week+1&tasks=line&worksheet=1"
    for nodes in (2, 1):
        page.goto(homework)
        states = page.locator(".gn-task-state")
        expect(states).to_have_text(["✓ Challenge met", "Continue →"], **PATIENT)
        page.locator(".gn-task a").first.click()
        page.get_by_role("slider", name="Hidden nodes").press("ArrowLeft")
        page.wait_for_url(f"**my_hidden={nodes}*")
    page.get_by_role("link", name="Train").click()
    expect(page.locator(".gn-notice")).to_contain_text("You have left “Week 1”")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("note")).to_contain_text("You are doing “Week 1”")
    page.wait_for_url("**/Lessons?*my_hidden=1*")
    page.goto(f"{homework}&edition=0123abcd")
    expect(page.get_by_label("Student ID")).to_be_visible(**PATIENT)


def test_after_a_new_homework_is_asked_for_no_tasks_bring_an_earlier_edition_back(visit):
    page = visit("/Teach?part=set&tasks=line&worksheet=1&edition=0123abcd")
    page.locator("[name=worksheet]").uncheck()
    page.get_by_role("button", name="Set the same tasks as a new homework").click()
    page.locator("[name=worksheet]").check()
    assert "worksheet=1" in page.url and "0123abcd" not in page.url
