"""A teacher makes a lesson from a run, and a class does it."""

import re
import tomllib

from playwright.sync_api import expect

from benchmarks.harness import serve, skip_to_end
from nn_core.lessons.reading import FOLDER
from tests.browser.lessons.making import (
    RUN,
    TITLE,
    begin,
    handed_out,
    has_room,
    solve,
    tick_every_control,
    write,
)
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
    expect(page.get_by_role("note")).to_contain_text("This is a preview")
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
    expect(page.get_by_role("button", name="Go on with the draft")).to_be_visible()
    expect(page.get_by_label("Title")).to_be_hidden()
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


def test_a_draft_is_resumed_and_kept_until_a_new_one_is_edited(visit_still):
    page = visit_still(f"/?{RUN}")
    app, title = page.url.split("?")[0], page.get_by_label("Title")
    begin(page)
    title.fill("First")

    page.goto(f"{app}Teach?{RUN}&part=make&begin=1")
    type_value(page, "Hidden nodes", 3)
    expect(page.get_by_role("button", name="Back to the lesson's run")).to_be_visible()
    expect(page.get_by_test_id("player")).to_be_visible()

    page.goto(f"{app}Teach?dataset=xor&part=make")
    page.wait_for_url(lambda url: "circles" in url)
    expect(page.get_by_test_id("player")).to_be_visible()

    press(page, "New", exact=True)
    expect(title).to_have_value("")
    page.reload()
    expect(title).to_have_value("First")
    press(page, "New", exact=True)
    expect(title).to_have_value("")
    title.fill("Second")
    page.reload()
    expect(title).to_have_value("Second")


def test_every_control_leaves_room_for_the_sliders_and_the_player(visit_still):
    page = visit_still(f"/Teach?{RUN}&part=make")
    write(page)
    solve(page)
    tick_every_control(page)
    expect(page.locator(".gn-maker-controls").get_by_text("Dropout").first).to_be_visible()
    has_room(page)
    stage, player = page.locator(".gn-maker-stage"), page.get_by_test_id("player")
    ends = [box["y"] + box["height"] for box in (stage.bounding_box(), player.bounding_box())]
    assert ends[1] <= ends[0] + 1
    page.goto(f"{handed_out(page)}&guess=1")
    has_room(page)


def test_a_wrong_column_is_told_beside_the_question(visit_still, tmp_path):
    text = (FOLDER / "2-line.toml").read_text("utf-8").replace('dataset = "circles", ', "")
    (tmp_path / "a.toml").write_text(f'{text}[table]\nfile = "a.csv"\ntarget = "knd"', "utf-8")
    (tmp_path / "a.csv").write_text("size,kind\n" + "1,a\n2,b\n" * 30, "utf-8")
    with serve(GLASSNET_LESSONS=str(tmp_path)) as app:
        page = visit_still("/Lessons?lesson=a", url=app.url)
        expect(page.locator(".gn-predict [role=alert]")).to_contain_text("no column called 'knd'")
        page.goto("about:blank")


def test_a_number_that_everyone_would_share_is_pointed_out_and_can_be_changed(visit_still):
    page = visit_still(f"/?{RUN}")
    begin(page)
    write(page)
    solve(page)
    handed_out(page)
    page.get_by_role("link", name="Set as homework").click()
    page.locator("[name=worksheet]").check()  # at once, which must not drop the lesson
    expect(page.get_by_text("many students would get the same number")).to_be_visible()
    page.go_back()
    page.go_back()
    press(page, "3. Challenge")
    page.get_by_text("The number question in homework").click()
    type_value(page, "Hidden nodes", 2)
    expect(page.locator(".gn-maker-form")).to_contain_text(re.compile("This run ends at .* ✗"))
    press(page, "Ask about the run on screen")
    handed_out(page)
    assert download(page)["number"] == {"ask": "loss_at_step", "settings": {"hidden": "2"}}
