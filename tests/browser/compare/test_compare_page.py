"""Sweeps and pins in a browser."""

import csv
import io
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from benchmarks.harness import wait_for_step
from nn_core import fit, preset
from tests.browser.pages import expect_value, type_value
from tests.live.views.compare.test_compare import config_of, pinning

PATIENT = {"timeout": 20_000}


def saved_rows(page):
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_text("Results (CSV)").click()
    page.keyboard.press("Escape")
    return list(csv.DictReader(io.StringIO(download.value.path().read_text())))


def test_a_sweep_follows_every_edit_and_a_cell_opens_its_run(visit_still):
    page = visit_still("/Compare?steps=30")
    expect(page.get_by_text("25 of 25 trained")).to_be_visible(**PATIENT)
    headings = page.locator(".gn-heading b").all_inner_texts()
    page.get_by_label("Hidden nodes 8, Learning rate 1:").click()
    wait_for_step(page, 0)
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".gn-heading b")).to_have_text(headings, **PATIENT)
    page.go_back()
    page.go_back()
    page.wait_for_url("**/Compare?*rate=0.2&*")
    for values in ("1,2", "3,5,6", "1,2", "7", "2, 4,"):
        page.get_by_label("Values for the rows").fill(values)
        page.get_by_role("button", name="Run the sweep").click()
    expect(page.locator(".gn-heading b").nth(6)).to_have_text("4", **PATIENT)
    page.get_by_role("slider", name="Lambda").press("End")
    expect(page.locator(".gn-status")).to_contain_text(
        "(L2): 1 · Validation share: 0.2 · Steps: 3010 of 10 trained"
    )
    saved = saved_rows(page)
    shown = [
        f"{float(r['validation_accuracy']):.1%}" if r["train_loss"] else "diverged" for r in saved
    ]
    expect(page.locator(".gn-cell b")).to_have_text(shown)

    page.get_by_label("Hidden nodes 4, Learning rate 1:").click()
    wait_for_step(page, 0)
    assert config_of(urlsplit(page.url).query) == preset(
        hidden=4, learning_rate=1, l2=1, steps=30, validation_share=0.2
    )
    page.get_by_text("Pin to compare").click()
    expect(page.get_by_text("Pin to compare (1)")).to_be_visible()
    page.go_back()
    expect(page.locator(".gn-cell b")).to_have_text(shown, **PATIENT)
    expect_value(page.get_by_label("Values for the rows"), "2, 4,")


def test_a_sweep_is_cancelled_for_good_until_it_is_resumed(visit):
    page = visit("/Compare?steps=100000&sweep=hidden=60,61,62,63")
    page.get_by_role("button", name="Cancel").dblclick()
    expect(page.get_by_text("Cancelled with 0 of 4")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()


def test_pins_outlast_reloads_back_and_other_peoples_links(visit_still, server):
    def shows(*widths):
        lines = [f"Hidden nodes: {width}" for width in widths]
        expect(page.locator(".gn-card p")).to_have_text(lines, **PATIENT)

    def has(count):
        expect(page.get_by_role("button", name=f"Pin this run ({count})")).to_be_visible()

    page = visit_still("/Compare?view=pins&steps=30")
    for count in (1, 2, 3):
        page.get_by_role("button", name="Pin this run").click()
        has(count)
        page.get_by_role("slider", name="Hidden nodes").press("ArrowRight")
        shows(*range(8, 9 + count))
    expect(page.locator(".gn-card b").last).to_have_text(fit(preset(steps=30, hidden=11)).outcome)
    assert len(parse_qs(urlsplit(page.url).query)["pin"]) == 3

    page.get_by_label("Unpin run A").dblclick(delay=100)
    shows(9, 10, 11)
    has(2)
    page.go_back()
    shows(8, 9, 10, 11)
    has(3)

    page.get_by_role("link", name="Train").click()
    page.get_by_text("Pin to compare (3)").click()
    expect(page.get_by_text("Pin to compare (4)")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_label("Unpin run D")).to_be_visible(**PATIENT)

    page.goto(f"{server.url}/Compare?steps=30&{pinning('hidden=3&steps=30', 'hidden=4&steps=30')}")
    shows(3, 4, 8)
    page.get_by_label("Unpin run A").click()
    shows(4, 8)
    page.get_by_role("button", name="Show my pins (4)").click()
    shows(8, 9, 10, 11)
    page.goto(f"{server.url}/Compare?steps=30")
    shows(8, 9, 10, 11)
    assert [row["hidden"] for row in saved_rows(page)] == ["8", "9", "10", "11"]

    for width, widths in ((3, (8, 9, 10, 11, 3)), (4, (9, 10, 11, 3, 4))):
        type_value(page, "Hidden nodes", width)
        page.get_by_role("button", name="Pin this run").click()
        has(5)
        shows(*widths)
    expect(page.get_by_text("the oldest was unpinned")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    shows(8, 9, 10, 11, 3, 4)
