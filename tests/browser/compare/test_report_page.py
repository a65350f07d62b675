"""Writing a report on the pinned runs, and the file that comes of it."""

import json

from playwright.sync_api import expect

from benchmarks.harness import wait_for_step
from tests.browser.pages import SECRET, TABLE, nudge, passes_axe, press, upload
from tests.paths import FIXTURES

WORDS = "Run B is <b>better</b>.\n\n<script>alert('unheard')</script>"


def open_report(page, folder):
    """Download the report, and open it in another tab."""
    with page.expect_download() as made:
        press(page, "Download the report")
    made.value.save_as(path := folder / made.value.suggested_filename)
    report = page.context.new_page()
    report.goto(path.as_uri())
    return report


def figures_of(report):
    return report.locator("img").evaluate_all("all => all.map((each) => each.src)")


def test_from_no_pins_to_a_report_on_a_table_and_a_second_one(visit_still, missing, tmp_path):
    page = visit_still("/Compare?view=report&dataset=table&validation_share=0.2&steps=30")
    sent = []
    page.on("request", lambda request: sent.append(f"{request.url} {request.post_data_buffer}"))
    text, said = page.get_by_label("Your paragraphs"), page.locator(".gn-report-saving")
    text.fill(WORDS)
    press(page, "Download the report")
    expect(said).to_contain_text("Pin at least one run first.")
    page.wait_for_url("**hidden=16*")
    page.get_by_role("link", name="Go to the Train page").click()
    upload(page, TABLE)
    wait_for_step(page, 0)
    press(page, "Pin to compare")
    nudge(page, "Learning rate")
    press(page, "Pin to compare (1)")
    page.get_by_text("Pin to compare (2)").wait_for()
    page.get_by_role("link", name="Compare", exact=True).click()
    page.get_by_label("Final run B").check()
    press(page, "Reveal run B's test score")
    headline = page.get_by_text("Run B is the final run.").inner_text()
    press(page, "Download the report")
    expect(page.get_by_label("Your name")).to_be_focused()
    page.get_by_label("Your ID").fill("S/7")
    passes_axe(page, missing)

    report = open_report(page, tmp_path)
    assert report.url.endswith("/glassnet-report-s-7.html")
    assert report.locator(".words p").all_inner_texts() == WORDS.split("\n\n")
    for words in (headline, "*mine*.csv", SECRET, "**a**, <b>b</b>"):
        expect(report.locator("main")).to_contain_text(words)
    expect(report.locator("script, link, i, .words b")).to_have_count(0)
    expect(report.locator(".differs")).to_have_text(["0.05"])
    figures = figures_of(report)
    assert len(set(figures)) == 8  # three for each run, the overview and the confusion matrix
    assert report.evaluate("[...document.images].every((each) => each.naturalWidth > 0)")

    # The words and the choice outlast a reload, and a dark page makes the same figures.
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.get_by_text(headline)).to_be_visible()
    assert figures_of(open_report(page, tmp_path)) == figures
    expect(page.locator(".gn-report")).to_have_attribute("data-theme", "dark")

    text.press_sequentially(" Yes.")
    press(page, "Unpin run B")
    expect(page.get_by_text("The pinned runs have changed")).to_be_visible()
    press(page, "Download the report")
    expect(said).to_contain_text("Choose your final run first.")
    page.go_back()
    expect(page.get_by_text(headline)).to_be_visible()
    expect(page.get_by_text("The pinned runs have changed")).to_be_hidden()
    page.get_by_label("Final run A").check()
    press(page, "Reveal run A's test score")
    expect(page.get_by_text("also showed the test score of 1 other run")).to_be_visible()
    assert [each for each in [*sent, page.url] if "unheard" in each] == []


def test_a_stored_report_opens_in_two_tabs_and_homework_fills_in_the_rest(visit_still, tmp_path):
    stored = json.loads((FIXTURES / "storage-report-v1.json").read_text("utf-8"))
    homework = json.loads((FIXTURES / "storage-homework-v1.json").read_text("utf-8"))["homework"]
    page = visit_still("/Teach", width=390)
    kept = stored | {"homework": homework, "doing": "homework=Week+1&tasks=line"}
    page.evaluate("text => localStorage.setItem('glassnet', text)", json.dumps(kept))
    address = page.url.partition("/Teach")[0] + "/Compare?view=report"
    other = page.context.new_page()
    for each in (page, other):
        each.goto(address)
        expect(each.get_by_text("Run B is the final run.")).to_be_visible()
    report = open_report(page, tmp_path)
    assert report.title() == "Zoë Ng: Two moons"
    expect(report.locator(".words p")).to_have_text(stored["report"]["text"].split("\n\n"))

    other.get_by_label("Your paragraphs").fill("x" * 6001)
    expect(page.get_by_text("which is 1 too many")).to_be_visible()
    press(page, "Download the report")
    expect(page.get_by_text("Your text is too long.")).to_be_visible()
    press(page, "Start again")
    for label, value in {"Title": "Week 1", "Your name": "A student", "Your ID": "S004"}.items():
        expect(other.get_by_label(label)).to_have_value(value)
    press(page, "Undo")
    expect(other.get_by_label("Title")).to_have_value("Two moons")
    page.get_by_role("link", name="Back to the homework").click()
    page.wait_for_url("**/Homework?*homework=Week+1*")
