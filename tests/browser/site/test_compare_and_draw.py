"""Compare and Draw on the published site, where Python has NumPy alone."""

import csv
import re

from playwright.sync_api import expect

from benchmarks.draw_latency import write
from benchmarks.file_host import host_files
from benchmarks.harness import PLAYER
from nn_core.handwriting.shipped import FILES, TOUCHING
from tests.browser.pages import go
from tests.browser.site.conftest import PATIENCE_MS


def press(page, name):
    page.get_by_role("button", name=name).click()


def open_page(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def wait_for_cells(page, count):
    page.get_by_text(re.compile(f"^{count} of {count} trained")).wait_for()


def sees_both_pages_while_python_loads(page):
    page.get_by_role("link", name="Hidden nodes 16, Learning rate 5").wait_for()
    open_page(page, "Draw")
    page.get_by_role("heading", name="Convolutional network").wait_for()
    page.get_by_text("Photos and saved models need the full app").wait_for()
    press(page, "Test mistakes")
    page.get_by_text("mistakes in 10,000").wait_for()
    page.go_back()


def draws(page, host):
    page.locator(".gn-pad").wait_for()
    write(page, [(0.3, 0.25), (0.7, 0.25), (0.45, 0.8)])
    page.locator("[data-testid=reading]:last-child[data-answer='7']").wait_for()
    fetched = {path.rsplit("/", 1)[1] for path in host.asked if "/glassnet/data-" in path}
    assert fetched == {*FILES.values(), TOUCHING.name}  # and none of MNIST's images
    go(page, "digit=1")
    page.locator("[data-testid=reading]:last-child[data-answer='2']").wait_for()
    go(page, f"picture={'a' * 20}")
    page.get_by_text("This link's picture needs the full app").wait_for()


def sweeps(page):
    open_page(page, "Compare")
    go(page, "steps=20&view=sweep&sweep=hidden=2,3")
    wait_for_cells(page, 2)
    page.get_by_role("combobox", name="Rows").select_option("seed")
    page.get_by_label("Values for the rows").fill("4,5,6")
    press(page, "Run the sweep")
    wait_for_cells(page, 6)
    expect(page.get_by_label("Random seeds for each cell")).to_be_disabled()
    press(page, "Download")
    page.get_by_text("PNG and SVG figures need the full app").wait_for()
    with page.expect_download() as saved:
        press(page, "Results (CSV)")
    rows = csv.DictReader(saved.value.path().read_text("utf-8").splitlines())
    assert [row["seed"] + row["hidden"] for row in rows] == ["42", "43", "52", "53", "62", "63"]


def pins_a_cell_from_train(page):
    page.get_by_role("link", name="Open this run").first.click()
    page.locator(PLAYER).wait_for()
    press(page, "Pin to compare")
    page.get_by_role("button", name="Pin to compare (1)").wait_for()
    open_page(page, "Compare")
    page.get_by_role("slider", name="Hidden nodes").fill("5")
    page.get_by_text("Hidden nodes: 5").wait_for()
    page.get_by_role("button", name="Unpin run A").wait_for()


def reports_on_it(page):
    press(page, "Report")
    page.get_by_label("Final run A").check()
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Your paragraphs").fill("One run is enough.")
    page.get_by_text("Run A is the final run.").wait_for()
    with page.expect_download() as saved:
        press(page, "Download the report")
    text = saved.value.path().read_text("utf-8")
    assert "One run is enough." in text
    assert text.count("data:image/png") == 4
    menu = page.get_by_role("button", name="Download", exact=True)
    expect(menu).to_be_hidden()
    press(page, "Pinned runs")
    expect(menu).to_be_visible()


def test_a_student_draws_and_compares(published, browser):
    """One visit, since Python takes seconds to start."""
    with host_files(published) as host, browser.new_context() as context:
        faults = []
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        host.withheld = "python.bin"
        page.goto(f"{host.url}/course/net/Compare/")
        sees_both_pages_while_python_loads(page)
        host.release()
        draws(page, host)
        sweeps(page)
        pins_a_cell_from_train(page)
        reports_on_it(page)
        assert faults == []
