"""The app's widgets and the site's fields are drawn from one description, and come out the same."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import wait_for_step
from nn_core.live.protocol.wire import pack
from tests.browser.pages import expect_value, link, new_run, press, type_value

# The site's drawing of some fields of an answer, put in the app's page.
DRAW = """async (fields) => {
  const sheet = document.querySelector("link[href$='lib/base.css']").href;
  const { Fields } = await import(new URL("../site/fields.js", sheet));
  const list = new Fields();
  list.show(fields);
  list.element.id = "site";
  document.getElementById("site")?.remove();
  document.body.append(list.element);
}"""
# Each control's name and state, and each line of help, in order.
READ = """(root) => {
  const all = "input, select, button, .gn-hint, [data-testid=stCaptionContainer]";
  const isOwn = (each) => !each.closest("[hidden], [data-view=sliders], [data-view=handout]");
  return [...root.querySelectorAll(all)].filter(isOwn).flatMap((each) => {
    if (!each.matches("input, select")) {
      const text = each.textContent.trim();
      return text ? [[text, (each.ariaPressed ?? each.ariaChecked) === "true"]] : [];
    }
    const name = each.ariaLabel ?? each.closest("label").querySelector("b").textContent;
    if (each.type === "checkbox") return [[name, each.checked]];
    if (each.type === "range") return [[name, each.ariaValueText ?? each.value, each.max]];
    return [[name, each.selectedOptions?.[0].text ?? each.value]];
  });
}"""


def assert_alike(page, widgets, fields):
    page.evaluate(DRAW, fields)
    site = page.locator("#site")
    wanted = site.evaluate(READ)
    assert wanted
    # Streamlit loads each kind of widget when it is first used.
    page.wait_for_function(
        f"([root, count]) => ({READ})(root).length >= count",
        arg=[widgets.element_handle(), len(wanted)],
    )
    assert widgets.evaluate(READ) == wanted
    offered = [each.locator("option").all_text_contents() for each in site.locator("select").all()]
    for listed, options in zip(widgets.locator("[role=combobox]").all(), offered, strict=True):
        listed.click()
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(options)
        page.get_by_role("option", selected=True).click()


def open_menu(page, title):
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    page.get_by_test_id("stPopoverButton").filter(has_text=title).click()
    return page.locator(f".st-key-settings-{title}")


@pytest.mark.repeats(after=1)
@pytest.mark.parametrize(
    "address",
    [
        "steps=5&hidden=3,4&optimizer=momentum&validation_share=0.2&noise=0.33&added=0:0:1",
        "dataset=slope&steps=5&batch_size=1000&hidden=0",
        "dataset=mnist&steps=2&conv=3&train_size=100&batch_size=10",
    ],
)
def test_the_menus_are_alike(visit_still, ask, address):
    page = visit_still(f"/?{address}", height=1800)  # scrolling a menu would close its list
    wait_for_step(page, 0)
    for title, fields in ask(view="train-page", link=address)[0]["menus"].items():
        assert_alike(page, open_menu(page, title), fields)
        page.get_by_role("heading", name="Glassnet").click()


def test_share_and_a_lessons_controls_are_alike(visit_still, ask):
    page = visit_still(f"/?{(address := 'steps=5&controls=l2,more&panels=result')}")
    wait_for_step(page, 0)
    press(page, "Share")
    row = page.get_by_role("dialog").get_by_test_id("stHorizontalBlock")
    assert_alike(page, row, ask(view="train-page", link=address)[0]["share"]["fields"])

    page = visit_still(f"/Lessons?{(address := 'lesson=vanishing-gradients&guess=1')}")
    wait_for_step(page, 0)
    controls = page.locator(".st-key-controls")
    assert_alike(page, controls, ask(view="lessons-page", link=address)[0]["fields"])


def test_a_menu_follows_a_second_edit_a_refusal_back_and_a_reload(visit_still):
    page = visit_still("/?steps=5")
    wait_for_step(page, 0)
    open_menu(page, "Network")
    new_run(page, lambda: page.get_by_role("slider", name="Hidden layers").press("ArrowRight"))
    for layer, nodes in ((2, "3"), (1, "5")):
        page.get_by_label(f"Nodes in layer {layer}").fill(nodes)
        new_run(page, lambda: page.keyboard.press("Enter"))
    assert link(page)["hidden"] == "5,3"
    page.go_back()
    expect_value(page.get_by_label("Nodes in layer 1"), "8")
    page.reload()
    open_menu(page, "Learning")
    type_value(page, "Batch size", "many")
    page.get_by_text("Not changed: “Batch size” must be").wait_for()
    expect_value(page.get_by_label("Type a value for Batch size"), "10")
    new_run(page, lambda: type_value(page, "Batch size", 7))
    assert (link(page)["hidden"], link(page)["batch_size"]) == ("8,3", "7")
    type_value(page, "Batch size", "lots")  # Streamlit's address still holds the edit before
    page.get_by_text("not 'lots'").wait_for()
    expect_value(page.get_by_label("Type a value for Batch size"), "7")


def test_the_sweep_form_follows_a_second_edit_back_and_a_reload(visit_still):
    page = visit_still("/Compare?steps=5")
    for side, label in (("Columns", "Activation function"), ("Rows", "Nothing")):
        page.get_by_role("combobox", name=side).click()
        page.get_by_role("option", name=label, exact=True).click()
        expect_value(page.get_by_label("Values for the columns"), re.compile("^relu,"))
    expect(page.get_by_label("Values for the rows")).to_have_count(0)
    assert link(page)["sweep"].startswith("activation=")
    page.go_back()
    expect_value(page.get_by_label("Values for the rows"), "1,2,4,8,16")
    page.reload()
    expect_value(page.get_by_role("combobox", name="Columns"), "Activation function")
    expect(page.locator(".gn-heading").first).to_contain_text("ReLU")


def test_a_dismissed_failure_of_the_first_answer_is_still_told(visit_still):
    page = visit_still("/Lessons")
    failed = pack({"problem": "The server failed.", "failed": True})

    def carry(route):
        if route.request.post_data_json["view"] == "place":
            return route.fulfill(body=failed, content_type="application/x-glassnet", status=500)
        route.fallback()

    page.route("**/api/view", carry)
    page.goto(page.url.partition("Lessons")[0] + "?steps=5")
    press(page, "Dismiss")
    expect(page.locator(".gn").get_by_text("The server failed.")).to_be_visible()


def test_a_page_that_cannot_read_its_address_says_why(visit_still):
    page = visit_still("/Teach?" + "a=1&" * 5001)
    page.get_by_text("A link can have at most 5,000 parameters.").wait_for()
