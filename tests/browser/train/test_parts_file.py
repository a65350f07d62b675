"""`serve --parts`: the open page follows each save of the file."""

from playwright.sync_api import expect

from benchmarks import harness
from benchmarks.harness import PLAYER, wait_for_step
from tests.own.examples import PARTS_FILE, WRONG_SLOPE


def test_each_save_retrains_or_says_what_is_wrong(visit_still, tmp_path):
    file = tmp_path / "my.py"
    file.write_text(PARTS_FILE)
    with harness.serve(GLASSNET_PARTS=str(file), GLASSNET_CORES="1") as server:
        page = visit_still("/?steps=100", url=server.url)
        player, said = page.locator(PLAYER), page.get_by_test_id("parts-file")
        page.get_by_role("button", name="Network", exact=False).first.click()
        page.get_by_role("combobox", name="Activation function").click()
        page.get_by_role("option", name="bent").click()
        expect(player).to_contain_text("bent")
        wait_for_step(page, 100)
        first = player.get_attribute("data-run")

        file.write_text(WRONG_SLOPE)
        expect(said).to_contain_text("The slope of bent is wrong", timeout=20_000)
        expect(player).to_contain_text("Wrong slope")
        second = player.get_attribute("data-run")
        assert second != first

        file.write_text(PARTS_FILE.replace("np.cos", "cos"))
        expect(said).to_contain_text("my.py, line 10: NameError", timeout=20_000)
        expect(player).to_have_attribute("data-run", second)

        file.write_text(PARTS_FILE)
        expect(player).to_have_attribute("data-run", first, timeout=20_000)
        expect(said).to_be_empty()

        file.write_text(PARTS_FILE.replace("bent", "curved"))
        expect(page.get_by_text("my.py no longer defines bent.")).to_be_visible(timeout=20_000)
        page.get_by_role("combobox", name="Activation function").click()
        expect(page.get_by_role("option", name="curved")).to_be_visible()
        expect(page.get_by_role("option", name="bent")).to_have_count(0)
