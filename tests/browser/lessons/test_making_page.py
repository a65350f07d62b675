"""A teacher makes a lesson from a run, and a class does it."""

import tomllib

from playwright.sync_api import expect

from benchmarks.harness import skip_to_end
from nn_core.lessons.reading import FOLDER
from tests.browser.lessons.making import RUN, TITLE, begin, handed_out, solve, write
from tests.browser.pages import passes_axe, press, type_value


def download(page):
    with page.expect_download() as saved:
        press(page, "Download")
    return tomllib.loads(saved.value.path().read_text("utf-8"))


def test_a_lesson_is_made_previewed_put_on_the_board_and_opened_again(visit_still, missing):
    page = visit_still(f"/?{RUN}")
    begin(page)
    write(page)
    solve(page)
    passes_axe(page, missing)
    page.reload()
    expect(page.locator(".gn-maker-status")).to_contain_text("Solved")
    link = handed_out(page)
    assert download(page)["challenge"]["solution"] == {"hidden": "6"}

    press(page, "Preview as a student")
    expect(page.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Put on the live board").click()
    expect(page.get_by_label("Begin with")).to_have_value(link.split("lesson=")[1])
    press(page, "Open a room")
    room = page.get_by_label("Link", exact=True)
    expect(room).to_be_visible()

    student = visit_still(room.input_value(), url="")
    expect(student.get_by_role("note")).to_have_text(
        "This lesson came in a link. It was written by whoever made the link, not by Glassnet."
    )
    student.get_by_label("About half").check()
    student.get_by_text("Lock in my guess").click()
    press(student, "Challenge", exact=True)
    type_value(student, "Hidden nodes", 6)
    skip_to_end(student)
    expect(page.locator("[data-count] b")).to_have_text(["1", "1", "1"])
    press(page, "Wall")
    expect(page.locator(".gn-wall-tile[data-drawn=true]")).to_be_visible()

    # Another run does not replace the draft unasked, and the old solution does not count for it.
    page.goto(page.url.split("Teach")[0] + "?dataset=xor&hidden=0&steps=1000")
    begin(page)
    press(page, "Use this run in the draft")
    expect(page.get_by_label("Title")).to_have_value(TITLE)
    press(page, "4. Hand out")
    expect(page.get_by_role("button", name="Now solve it once")).to_be_visible()
    expect(page.get_by_role("textbox", name="Link", exact=True)).to_be_hidden()

    press(page, "Open", exact=True)
    page.get_by_label("A lesson's file").set_input_files(path := FOLDER / "2-line.toml")
    expect(page.get_by_label("Title")).not_to_have_value(TITLE)
    press(page, "4. Hand out")
    assert download(page) == tomllib.loads(path.read_text("utf-8"))
    press(page, "Undo")
    press(page, "Open", exact=True)
    page.get_by_label("Or its link").fill(link[:-20])
    press(page, "Open the link")
    expect(page.get_by_role("dialog")).to_contain_text("damaged or was cut short")
    page.get_by_label("Or its link").fill(link)
    press(page, "Open the link")
    expect(page.get_by_label("Title")).to_have_value(TITLE)
    assert handed_out(page) == link
