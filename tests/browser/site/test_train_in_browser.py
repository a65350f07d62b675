"""The app under --train-in-browser, with Python running in Chromium."""

import io
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serve, skip_to_end, wait_for_step
from nn_core.lessons import reading
from tests.browser.pages import TABLE, nudge, press, save, upload

FLAG = {"GLASSNET_TRAIN_IN_BROWSER": "1"}


def wait_for_python(page, state="ready"):
    page.wait_for_selector(f"body[data-python={state}]", state="attached", timeout=120_000)


def sent_by(page):
    """The requests that reach the server from now on."""
    sent = []
    page.on("request", lambda r: r.url.endswith("api/view") and sent.append(r.post_data_json))
    return sent


def test_a_student_trains_in_the_browser_and_the_server_does_the_rest(
    visit_still, missing, tmp_path
):
    if not shutil.which("npm"):
        missing("Preparing Python for browsers needs Node.js and npm.")
    text = (reading.FOLDER / "2-line.toml").read_text("utf-8")
    (tmp_path / "90-mine.toml").write_text(text, "utf-8")
    with serve(path="/class", GLASSNET_LESSONS=str(tmp_path), **FLAG) as server:
        page = visit_still("/Lessons?lesson=mine&guess=1&part=Challenge", url=server.url)
        wait_for_step(page, 1)
        wait_for_python(page)
        nudge(page, "Hidden nodes")  # the server is asked once whether this is still its run
        sent = sent_by(page)
        nudge(page, "Hidden nodes")
        nudge(page, "Hidden nodes")
        page.get_by_text("Challenge met").wait_for()
        assert {"place", "lesson"} == {request["view"] for request in sent} - {"keep"}

        # A lesson that is added during the class reaches the Python that has already started.
        (tmp_path / "91-later.toml").write_text(text, "utf-8")
        for _ in range(20):  # the server looks at the folder once a second
            page.get_by_role("link", name="Teach").click()
            page.locator("[data-view=assign]").wait_for()
            page.get_by_role("link", name="Lessons").click()
            page.locator("a[href*='lesson=mine']").first.wait_for()
            if page.locator("a[href*='lesson=later']").count():
                break
        page.locator("a[href*='lesson=later']").first.click()
        page.get_by_role("radio").first.check()
        page.get_by_text("Lock in my guess").click()
        page.get_by_role("button", name="Explain what happened").click()
        page.get_by_role("button", name="Try the challenge").click()
        wait_for_step(page, 0)
        nudge(page, "Hidden nodes")
        page.get_by_text("Not yet").wait_for()

        page.get_by_role("link", name="Train").click()
        page.get_by_text("XOR", exact=True).wait_for()
        skip_to_end(page)
        sent.clear()
        assert save(page, "Model (.npz)").startswith(b"PK")
        assert "save" not in {request["view"] for request in sent}
        assert zipfile.ZipFile(io.BytesIO(save(page, "Figures (PNG and SVG)"))).namelist()
        page.get_by_text("Your table", exact=True).click()
        upload(page, TABLE)
        page.wait_for_url("**table=*")
        wait_for_step(page, 0)
        assert any(each["view"] == "run" and "table=" in each["link"] for each in sent)


@pytest.mark.repeats(after=0)
def test_a_server_that_cannot_prepare_python_says_so_and_trains(visit_still, tmp_path):
    bare = {"PATH": str(tmp_path), "GLASSNET_CACHE": str(tmp_path)}
    with (tmp_path / "log").open("w") as log, serve(log=log, **FLAG, **bare) as server:
        page = visit_still("/?steps=20&set_hidden=3", url=server.url)
        expect(page.get_by_text("The server trains your networks instead")).to_contain_text(
            "install Node.js"
        )
        wait_for_step(page, 20)
        press(page, "Close", exact=True)
        nudge(page, "Hidden nodes")
        expect(page.get_by_text("Python could not start")).to_be_hidden()
    assert "install Node.js" in (tmp_path / "log").read_text()
