"""A visitor's own table in the app: it trains, its names stay text, and it stays private."""

from playwright.sync_api import expect

from benchmarks.harness import PLAYER, wait_for_step
from tests.browser.pages import SECRET, TABLE, link, nudge, press, shown, upload


def test_a_visitor_trains_on_a_table_that_nobody_else_sees(visit_still):
    page = visit_still("/?dataset=table&steps=30")
    upload(page, "a,b\n1,2\n1,2,3\n4,5\n6,7\n")
    expect(page.get_by_text("ine 3 has 3 cells")).to_be_visible()
    upload(page, TABLE)
    wait_for_step(page, 1)
    expect(page.get_by_role("button", name="*mine*.csv")).to_be_visible()
    expect(page.get_by_text("from 3 features")).to_be_visible()
    box = page.locator(PLAYER).bounding_box()
    assert box["y"] + box["height"] <= 768

    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("columnheader", name=SECRET)).to_be_visible()
    page.get_by_role("button", name="What was done").click()
    expect(page.get_by_role("listitem").first).to_contain_text("'**a**', '<b>b</b>'")

    page.get_by_role("button", name="Features").click()
    page.get_by_role("button", name="Remove age").click()
    expect(page.locator(PLAYER)).to_contain_text("Decision boundary")
    page.get_by_role("link", name="Compare").click()
    page.wait_for_url("**/Compare*")
    page.get_by_role("link", name="Train", exact=True).click()
    expect(page.get_by_text("from 2 features")).to_be_visible(timeout=20_000)

    run = shown(page, "run")
    page.reload()
    expect(page.locator(PLAYER)).to_have_attribute("data-run", run)
    press(page, "Share")
    shared = page.get_by_label("Link", exact=True).input_value()
    page.keyboard.press("Escape")
    nudge(page, "Hidden nodes")
    press(page, "What was done")
    expect(page.get_by_role("listitem").first).to_be_visible()
    expect(page.get_by_text("Share this run")).to_have_count(0)

    other = visit_still(shared, url="")
    other.get_by_text("does not have this run's table").wait_for()
    assert other.locator(PLAYER).count() == 0
    upload(other, TABLE)
    expect(other.locator(PLAYER)).to_have_attribute("data-run", run)


def test_a_visitor_corrects_how_a_file_is_read(visit_still):
    page = visit_still("/?dataset=table&steps=5")
    upload(page, "x;ok\n" + "".join(f"1.{n:03};{'ab'[n > 19]}\n" for n in range(40)))
    page.get_by_text("Point: 1.5").click()
    wait_for_step(page, 0)
    press(page, "Preview")
    page.get_by_role("radio", name="Data", exact=True).click()
    expect(page.get_by_text("has 'x' on line 1")).to_be_visible()
    assert (link(page)["header"], link(page)["decimal"]) == ("no", "point")


def test_the_preview_stays_open_while_its_header_choice_changes(visit_still):
    page = visit_still("/?dataset=table&steps=5")
    upload(page, "size,leaf,plant\n" + "low,thin,fern\nhigh,thick,moss\n" * 10)
    press(page, "Preview")
    preview = page.get_by_test_id("stPopoverBody")
    for choice, rows in (("Data", 21), ("Column names", 20)):
        preview.get_by_role("radio", name=choice, exact=True).click()
        expect(preview).to_contain_text(f"The table has {rows} rows")
