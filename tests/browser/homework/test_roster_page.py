"""Marks added to a course site's gradebook, in the app and on the published site."""

from playwright.sync_api import expect

from benchmarks.file_host import host_files
from tests.browser.pages import passes_axe
from tests.browser.site.conftest import published  # noqa: F401
from tests.paths import FIXTURES

HAND_INS = sorted((FIXTURES / "hand-ins").glob("*.json"))
BLACKBOARD = FIXTURES / "rosters" / "blackboard.xls"
SWAPPED = "Name;Login;Number\r\nStudent Ö;s001;s002\r\nStudent É;s002;s001".encode("cp1252")
PATIENT = {"timeout": 60_000}


def give(page, box, files):
    field = page.locator("input[type=file]").nth(box)
    expect(field).to_be_enabled(**PATIENT)
    field.set_input_files(files)


def saved(page):
    with page.expect_download(**PATIENT) as download:
        page.get_by_role("button", name="Download it with the marks").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def fill_two_rosters(page):
    panel = page.get_by_role("region", name="Your gradebook")
    give(page, 1, BLACKBOARD)
    expect(panel).to_contain_text("It lists 3 students", **PATIENT)
    give(page, 0, HAND_INS[0])
    expect(panel).to_contain_text("for 1 of 3 students", **PATIENT)
    give(page, 0, HAND_INS[1:])
    expect(panel).to_contain_text("for 2 of 3 students", **PATIENT)
    expect(panel.get_by_role("group", name="match nobody")).to_contain_text("s003")
    name, content = saved(page)
    assert name == "glassnet-blackboard.xls"
    assert content.decode("utf-16").splitlines()[2].endswith('"Yes"\t""\t"1.96"')

    address = page.url
    give(page, 1, {"name": "mine.csv", "mimeType": "text/csv", "buffer": SWAPPED})
    expect(panel).to_contain_text("More than one column", **PATIENT)
    expect(panel.get_by_role("button", name="Download")).to_be_hidden()
    panel.get_by_label("ID column").select_option("Number")
    expected = "Name;Login;Number;Week 1\r\nStudent Ö;s001;s002;1.96\r\nStudent É;s002;s001;3"
    assert saved(page)[1] == expected.encode("cp1252")
    assert page.url == address
    return panel


def test_the_app_fills_a_roster_and_keeps_it_over_a_reload(visit, missing):
    page = visit("/Teach?part=grade")
    panel = fill_two_rosters(page)
    page.reload()
    expect(panel).to_contain_text("mine.csv", **PATIENT)
    passes_axe(page, missing)
    page.get_by_role("button", name="Forget this gradebook").click()
    expect(panel).to_be_hidden()
    expect(page.get_by_text("Week 1: 3 students")).to_be_visible()


def test_the_published_site_fills_a_roster(visit, published):  # noqa: F811
    with host_files(published) as host:
        page = visit("/course/net/Teach/?part=grade", url=host.url)
        panel = fill_two_rosters(page)
        page.get_by_role("button", name="Forget these files").click()
        expect(page.get_by_text("held in memory")).to_be_visible()
        expect(panel).to_be_hidden()
