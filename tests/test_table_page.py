"""A visitor's own table in the app: it trains, its names stay text, and it stays private."""

import asyncio
import importlib
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from benchmarks.harness import PLAYER, wait_for_step

SECRET = "![x](http://127.0.0.1:9/x) <i>secret</i>"
ROWS = [f"{n % 7},{n % 2 * 5 + n % 3},{n % 5},{['**a**', '<b>b</b>'][n % 2]}" for n in range(60)]
TABLE = "\n".join([f"{SECRET},size,age,kind", *ROWS])


def upload(page, text, name="*mine*.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_a_visitor_trains_on_a_table_that_nobody_else_sees(visit):
    page = visit("/?dataset=table")
    upload(page, "a,b\n1,2\n1,2,3\n4,5\n6,7\n")
    expect(page.get_by_role("alert")).to_contain_text("line 3 has 3 cells", timeout=20_000)
    upload(page, TABLE)
    wait_for_step(page, 1)
    expect(page.get_by_role("button", name="*mine*.csv")).to_be_visible()
    expect(page.get_by_text("from 3 features")).to_be_visible()
    box = page.locator(PLAYER).bounding_box()
    assert box["y"] + box["height"] <= 768

    page.get_by_role("button", name="Preview of 60 rows").click()
    expect(page.get_by_role("columnheader", name=SECRET)).to_be_visible()
    page.get_by_role("button", name="What was done").click()
    expect(page.get_by_role("listitem").first).to_contain_text("'**a**', '<b>b</b>'")

    page.get_by_role("button", name="Features").click()
    page.get_by_role("button", name="Remove age").click()
    expect(page.locator(PLAYER)).to_contain_text("Decision boundary")
    page.get_by_role("link", name="Compare").click()
    page.wait_for_url("**/Compare*")
    page.get_by_role("link", name="Train").click()
    expect(page.get_by_text("from 2 features")).to_be_visible(timeout=20_000)

    link = page.url.partition("?")[2]
    assert "dataset=table" in link
    assert not any(word in link for word in ("secret", "kind", "size", "mine"))
    other = visit("/?" + link)
    other.get_by_text("Train on your own table").wait_for()
    assert other.locator(PLAYER).count() == 0


def test_a_large_upload_is_not_spooled_to_disk():
    importlib.import_module("ui.table")

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="t.csv"\r\n\r\n'
        yield b"1,2\n" * 1_000_000 + b"\r\n--b--\r\n"

    headers = Headers({"content-type": "multipart/form-data; boundary=b"})
    with ThreadPoolExecutor(1) as thread:  # Playwright may own this thread's event loop
        file = thread.submit(asyncio.run, MultiPartParser(headers, body()).parse()).result()["f"]
    assert file.size == 4_000_000
    assert file.file.name is None  # a spooled file gets a name when it reaches the disk
