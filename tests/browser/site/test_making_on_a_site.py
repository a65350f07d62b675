"""A lesson is made and opened on the published site, where Python has NumPy alone."""

from playwright.sync_api import expect

from benchmarks.file_host import host_files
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
from tests.browser.pages import press
from tests.browser.site.conftest import PATIENCE_MS


def test_a_lesson_is_made_and_done_with_no_server(published, visit_still):
    with host_files(published) as host:
        page = visit_still(f"/course/net/?{RUN}", url=host.url)
        page.set_default_timeout(PATIENCE_MS)
        begin(page)
        write(page)
        solve(page)
        tick_every_control(page)
        link = handed_out(page)
        press(page, "Open", exact=True)
        page.get_by_label("A lesson's file").set_input_files(FOLDER / "2-line.toml")
        page.get_by_text("This lesson's texts are Markdown").wait_for()

        page.goto(f"{link}&guess=2&part=Challenge&my_hidden=6")
        page.get_by_text("Challenge met").wait_for()
        expect(page.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()
        expect(page.get_by_role("note")).to_contain_text("not by Glassnet")
        has_room(page)
