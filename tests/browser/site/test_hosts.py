"""The published site on stand-ins for real hosts, each with a habit from its documentation."""

import http.client
import mimetypes
import re
import socket
import threading

import pytest
from playwright.sync_api import expect

from benchmarks.file_host import host_files
from nn_core.cli import main, publish
from nn_core.publishing import preview
from nn_core.publishing.site import PAGES

CLOUDFLARE_BYTES = 25 * 2**20


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


def test_every_page_opens_with_its_query_where_addresses_are_lower_cased(published, page):
    with host_files(published) as host:
        host.lower_cases, host.withheld = True, "python.bin"
        url = f"{host.url}/course/net/"
        for title, (path, _) in PAGES.items():
            query = "exercise=free&at=7" if title == "Code" else "at=7"  # or it picks an exercise
            page.goto(f"{url}{path}?{query}")
            expect(page.locator("main > *").first).to_be_attached()
            expect(page.locator("[data-view=help] button").first).to_be_visible()
            assert page.title() == f"{title} · Glassnet"
            assert re.fullmatch(rf"{url}{path and f'{path}/'}\?(.*&)?at=7(&.*)?", page.url)
        assert "/course/net/Homework?at=7" in host.redirected


def test_no_link_needs_a_redirect_where_that_would_drop_its_query(published, page):
    with host_files(published) as host:
        host.drops_queries = True
        url = f"{host.url}/course/net/"
        page.goto(url)
        page.get_by_role("link", name="Teach").click()
        page.get_by_label("Title").fill("Week 1")
        page.get_by_role("checkbox", name="Mine </script>").check()
        handed_out = page.get_by_role("textbox", name="Link")
        expect(handed_out).to_have_value(re.compile(rf"{url}Homework/\?.*Week.*mine"))
        snippet = page.get_by_role("textbox", name="HTML to embed").input_value()
        assert f'src="{url}Homework/?' in snippet
        assert page.url.startswith(f"{url}Teach/?")

        host.withheld = "python.bin"
        page.goto(f"{url}Lessons/")
        page.get_by_role("link", name="Mine </script>").click()
        page.reload()
        page.get_by_role("link", name="Lock in my guess").or_(
            page.get_by_role("radio")
        ).first.wait_for()
        assert page.url == f"{url}Lessons/?lesson=mine"
        links = page.locator("a[href]").evaluate_all("all => all.map((each) => each.pathname)")
        assert links and all(path.endswith("/") for path in links)
        assert host.redirected == []

        page.goto(f"{url}Lessons?lesson=mine")  # the stand-in does have the habit
        assert "mine" not in page.url


def test_no_file_is_too_large_for_cloudflare_pages(published):
    files = [path for path in published.rglob("*") if path.is_file()]
    assert [path.name for path in files if path.stat().st_size > CLOUDFLARE_BYTES] == []


def test_the_preview_gives_the_right_types_whatever_the_system_says(published, monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css", ".html"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    site = published / "course/net"
    views = next(site.glob("glassnet/views-*")).relative_to(site).as_posix()
    wanted = {
        "/Homework/?homework=1": "text/html",
        f"/{views}/site/main.js": "text/javascript",
        f"/{views}/lib/base.css": "text/css",
    }
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(preview, "USUAL_PORT", taken.getsockname()[1])
        server = preview.preview_server(site)
    with server:
        assert server.server_address[0] == "127.0.0.1"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        for path, kind in wanted.items():
            connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
            connection.request("GET", path)
            response = connection.getresponse()
            assert (response.status, response.headers["Content-Type"]) == (200, kind)
            connection.close()
        server.shutdown()


def test_publishing_names_the_preview_and_ctrl_c_ends_it(tmp_path, monkeypatch, capsys):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(publish, "site_files", lambda *_, **__: {"index.html": b""})
    monkeypatch.setattr(preview, "USUAL_PORT", 0)
    monkeypatch.setattr(preview.ThreadingHTTPServer, "serve_forever", interrupted)
    assert main(["publish", str(tmp_path)]) == 0
    assert "--preview" in capsys.readouterr().out
    assert main(["publish", str(tmp_path), "--preview"]) == 0
    assert "Open http://127.0.0.1:" in capsys.readouterr().out
