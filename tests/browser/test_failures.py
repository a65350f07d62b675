"""A fault in Glassnet, on each page: it is told and logged, and Try again gets past it."""

import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, serve, skip_to_end, wait_for_step
from nn_core.live.protocol.wire import pack
from tests.browser.pages import press

# Python runs this as it starts. While a certain file exists, every call in a worker fails.
SABOTAGE = """
import os, sys
if sys.argv == ["-c"]:
    import pickle
    load = pickle.load
    def spoilt(*arguments):
        raise ValueError("operands could not be broadcast together")
    def load_call(file):
        call = load(file)
        return (spoilt, ()) if file is sys.__stdin__.buffer and os.path.exists({fault!r}) else call
    pickle.load = load_call
"""
PAGES = {
    "/?seed=71": f"{PLAYER}[data-run]",
    "/Compare?seed=72&steps=20&sweep=hidden=1,2": "[data-view=sweep] canvas",
    "/Step_by_step?sheet=73": "[data-view=walkthrough] h2:has-text('Forward')",
    "/Draw?digit=74": "[data-view=draw] :text('Simple network'):visible",
    "/Lessons?lesson=line&guess=1": f"{PLAYER}[data-run]",
}


@pytest.fixture(scope="module")
def sabotaged(tmp_path_factory):
    """A server's address, the file that makes its workers fail, and its log."""
    folder = tmp_path_factory.mktemp("sabotage")
    (folder / "sitecustomize.py").write_text(SABOTAGE.format(fault=str(folder / "fault")))
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch, (folder / "log").open("w") as log:
            patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
            server = stack.enter_context(serve(log=log))
        yield server.url, folder / "fault", stack.enter_context((folder / "log").open())


@pytest.mark.repeats(after=1)
@pytest.mark.parametrize(("path", "result"), PAGES.items(), ids=PAGES)
def test_a_page_says_that_the_server_failed_and_can_try_again(visit_still, sabotaged, path, result):
    url, fault, log = sabotaged
    log.read()
    fault.touch()
    page = visit_still(path, url=url)
    banner = page.get_by_test_id("failure")
    expect(banner).to_contain_text("The server failed")
    press(page, "Try again")
    expect(banner).to_be_visible()
    expect(page.get_by_text("Reconnecting")).to_have_count(0)
    expect(page.get_by_text("broadcast")).to_have_count(0)
    assert "in spoilt" in log.read()
    fault.unlink()
    # A request that was on its way as the fault ended may yet bring the banner back.
    page.add_locator_handler(banner, lambda it: press(it, "Try again"))
    expect(page.locator(result).first).to_be_visible()
    expect(banner).to_have_count(0)


def test_no_bar_claims_progress_behind_the_banner_or_once_it_is_dismissed(visit, sabotaged):
    url, fault, _ = sabotaged
    fault.touch()
    for path in ("/?seed=75", "/Compare?seed=76&steps=20&sweep=hidden=1,2"):
        page = visit(path, url=url)
        banner = page.get_by_test_id("failure")
        expect(banner).to_be_visible()
        expect(page.locator("progress:visible")).to_have_count(0)
        press(page, "Dismiss")
        expect(banner).to_have_count(0)
        expect(page.locator(".gn").get_by_text("The server failed")).to_be_visible()
        expect(page.locator("progress:visible")).to_have_count(0)
    fault.unlink()
    page.get_by_role("slider", name="Lambda").press("ArrowRight")
    expect(page.get_by_text("2 of 2 trained")).to_be_visible()


def test_the_banner_goes_when_the_visitor_cancels_what_failed(visit, sabotaged):
    url, fault, _ = sabotaged
    fault.unlink(missing_ok=True)
    page = visit("/?steps=1", url=url)
    skip_to_end(page)  # or the run's diagnosis could fail too, and keep the banner
    fault.touch()
    press(page, "Save")
    press(page, "Model (.npz)")
    expect(page.get_by_test_id("failure")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_test_id("failure")).to_have_count(0)


def test_the_player_says_that_it_is_queued_and_starts_by_itself(visit):
    page, is_full = visit("/?steps=50&at=0"), [True]
    wait_for_step(page, 0)
    problem = "The server is full. Your run is number 2 in the queue, and starts by itself."

    def queue(route):
        if is_full and route.request.post_data_json["view"] == "run":
            body = pack({"problem": problem, "queued": 2})
            return route.fulfill(body=body, content_type="application/x-glassnet")
        route.continue_()

    page.route("**/api/view", queue)
    page.get_by_role("slider", name="Hidden nodes").press("ArrowRight")
    expect(page.get_by_role("status").filter(has_text=f"Waiting. {problem}")).to_be_visible()
    is_full.clear()
    wait_for_step(page, 50)
