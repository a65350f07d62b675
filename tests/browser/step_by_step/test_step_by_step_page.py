"""Step by step in a browser: keys, edits and sheets, and what a reload or Back leaves of them."""

from playwright.sync_api import expect

from tests.browser.pages import press


def test_the_stage_and_edits_survive_and_a_typed_sheet_is_the_one_downloaded(visit):
    page = visit("/Step_by_step", 1280, 720)
    walk, value = page.get_by_test_id("walkthrough"), page.get_by_label("Its value")
    gradient, check = page.locator(".gn-result b"), page.locator(".gn-check b")
    expect(walk).to_have_attribute("data-stage", "1")
    expect(page.locator(".gn-chain b")).to_have_count(0)  # no answer is given away
    for key in ["ArrowRight", "PageDown"] * 6 + ["ArrowLeft", "PageUp", "PageDown", "ArrowRight"]:
        page.keyboard.press(key)
    expect(walk).to_contain_text("The loss fell")
    expect(gradient).to_have_text("1.5")
    for typed, expected, is_offline in (("2", "2.5", False), ("3", "3.5", True)):
        page.context.set_offline(is_offline)
        value.fill(typed)
        value.press("Enter")
        expect(page.get_by_text("Your changes are kept")).to_be_visible(visible=is_offline)
        page.context.set_offline(False)
        expect(gradient).to_have_text(expected)
        expect(check).to_have_text(expected)

    page.get_by_role("link", name="Lessons").click()
    expect(walk).to_have_count(0)
    page.get_by_role("link", name="Step by step").click()
    expect(value).to_have_value("3")
    page.reload()
    expect(walk).to_have_attribute("data-stage", "11")
    expect(gradient).to_have_text("3.5")

    page.get_by_label("Sheet number").fill("7")
    with page.expect_download() as download:
        press(page, "Worksheet")
    assert download.value.suggested_filename == "glassnet-worksheet-7.pdf"
    assert download.value.path().read_bytes().startswith(b"%PDF")
    expect(page.get_by_role("button", name="Undo edits")).to_be_hidden()
    expect(walk).to_have_attribute("data-stage", "1")
    page.go_back()
    expect(page.get_by_label("Sheet number")).to_have_value("44")
    expect(value).to_have_value("3")

    page.set_viewport_size({"width": 390, "height": 720})
    press(page, "Stage 9")
    page.get_by_role("group", name="The numbers").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)


def test_my_run_opens_at_the_step_last_shown_and_a_long_sum_opens(visit_still):
    page = visit_still("/?steps=100")
    expect(page.get_by_test_id("player")).to_have_attribute("data-step", "100")
    page.get_by_role("link", name="Step by step").click()
    press(page, "My run")
    expect(page.get_by_label("At step")).to_have_value("100")
    press(page, "Stage 4")
    page.reload()
    page.get_by_role("button", name="6 more").first.click()
    assert page.locator(".gn-working > span").nth(1).inner_text().count("×") == 8
    expect(page.get_by_label("At step")).to_have_value("100")
