from playwright.sync_api import expect

from benchmarks.harness import serve, skip_to_end
from tests.paths import FIXTURES

STORED = FIXTURES / "storage-room-v1.json"
NAME = "<img src=x onerror=alert(1)>"
PATIENCE = {"timeout": 30_000}


def click(page, name):
    page.get_by_role("button", name=name).click()


def expect_counts(page, *counts):
    expect(page.locator("[data-count] b")).to_have_text(list(map(str, counts)), **PATIENCE)


def expect_votes(page, votes):
    expect(page.locator(".gn-votes li > b")).to_have_text(list(votes), **PATIENCE)


def test_a_class_from_opening_through_a_restart_to_closing(visit_still):
    with serve() as server:
        permissions = ["clipboard-read", "clipboard-write"]
        teacher = visit_still("/Teach?part=board", url=server.url, permissions=permissions)
        teacher.get_by_label("Ask for names").first.check()
        teacher.get_by_label("Begin with").select_option("line")
        click(teacher, "Open a room")
        click(teacher, "Copy teacher's link")
        own_link = teacher.evaluate("navigator.clipboard.readText()")
        link = teacher.get_by_label("Link", exact=True).input_value()
        secret = own_link.split("#teacher=")[1]
        assert secret not in teacher.url + teacher.content() + link

        student = visit_still(link, url="")
        student.get_by_label("Your name").fill(NAME)
        student.get_by_role("radio").nth(1).check()
        student.get_by_text("Lock in my guess").click()
        expect_counts(teacher, 1, 1, 0)
        expect_votes(teacher, "???")
        student.goto(f"{server.url}/Lessons?lesson=line&guess=3&part=Challenge&my_hidden=3")
        skip_to_end(student)
        expect_counts(teacher, 1, 1, 1)
        click(teacher, "Reveal the guesses")
        expect_votes(teacher, "010")
        teacher.close()
        student.goto(f"{server.url}/Lessons")

    with serve(port=server.port):
        teacher = teacher.context.new_page()
        teacher.goto(f"{server.url}/Teach?part=board")
        expect_votes(teacher, "010")
        expect_counts(teacher, 1, 1, 1)
        click(teacher, "Wall")
        teacher.locator(".gn-wall-tile[data-drawn=true]").click()
        expect(teacher.get_by_role("dialog")).to_contain_text(NAME)
        expect(teacher.get_by_role("dialog")).to_contain_text("Hidden nodes: 3 · step 1,500")

        other = visit_still(own_link, url="")
        expect_counts(other, 1, 1, 1)
        assert secret not in other.url
        other.get_by_label("Move the room").press("ArrowDown")  # which moves nobody
        expect(other.get_by_role("button", name="Move the class")).to_be_enabled()
        assert other.evaluate("JSON.parse(localStorage.glassnet).board.plan.lesson") == "line"
        other.get_by_label("Move the room").select_option("overfitting")
        click(other, "Move the class")
        student.wait_for_url("**lesson=overfitting")
        expect(teacher.locator(".gn-wall")).to_be_hidden()
        expect_counts(teacher, 1, 0, 0)
        other.on("dialog", lambda dialog: dialog.accept())
        click(other, "Close the room")
        for page in (other, teacher, student):
            expect(page.get_by_text("The room has closed.")).to_be_visible(**PATIENCE)

        other.evaluate("text => localStorage.setItem('glassnet', text)", STORED.read_text())
        other.reload()
        expect_votes(other, "001")
