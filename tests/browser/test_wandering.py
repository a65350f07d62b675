"""A visitor who does anything, in any order. What they see must always be what their address says.

GLASSNET_WANDER=MOVES:SEED makes the walk longer, or another one.
"""

import os
import random

import numpy as np
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, point_at_slider
from nn_core import fit
from nn_core.config.controls import number_text
from nn_core.live.address.place import read_place
from nn_core.model import load_model
from tests.browser.pages import link, press, save, state
from tests.browser.tour import PAGES, tour

MOVES, SEED = map(int, os.environ.get("GLASSNET_WANDER", "8:0").split(":"))
SLIDERS = ["Hidden nodes", "Learning rate", "Lambda"]


class Wanderer:
    def __init__(self, page, chance):
        self.page, self.chance, self.pins = page, chance, []

    @property
    def place(self):
        link(self.page)
        return read_place(self.page.evaluate("location.search.slice(1)"))

    def changing(self, act):
        """Streamlit's widgets reach the address by way of the server."""
        before = self.page.evaluate("location.href")
        act()
        self.page.wait_for_function("before => location.href !== before", arg=before)

    def key_a_slider(self):
        slider = self.page.get_by_role("slider", name=self.chance.choice(SLIDERS))
        for _ in range(self.chance.randint(1, 3)):
            slider.press(self.chance.choice(["ArrowLeft", "ArrowRight"]))

    def drag_a_slider(self):
        name = self.chance.choice(SLIDERS)
        point_at_slider(self.page, name)
        self.page.mouse.down()
        for _ in range(3):
            point_at_slider(self.page, name, self.chance.uniform(0, 0.8))
        self.page.mouse.up()

    def pick_data(self):
        names = {"Moons", "XOR", "Blobs", "Slope", "Paint"} - {self.place.config.source.label}
        self.changing(self.page.get_by_text(self.chance.choice(sorted(names)), exact=True).click)

    def use_a_menu(self):
        self.page.get_by_test_id("stPopoverButton").filter(has_text="Network").click()
        self.changing(self.page.get_by_text("Biases", exact=True).click)
        self.page.keyboard.press("Escape")

    def paint(self):
        place = {"x": self.chance.randint(100, 280), "y": self.chance.randint(50, 250)}
        self.page.locator(".gn-paintable").click(position=place)

    def switch_a_node(self):
        if self.place.config.hidden:
            self.page.get_by_label("Switch off layer 1 node 1", exact=True).click()

    def scrub(self):
        timeline = self.page.get_by_label("Timeline")
        timeline.fill(str(self.chance.randint(0, int(timeline.get_attribute("max")))))

    def change_mid_run(self):
        self.scrub()
        button = self.page.get_by_role("button", name="Continue from here")
        if self.place.marks.get("at") and button.count():
            self.agree()
            button.click()
            self.key_a_slider()

    def pin(self):
        if (recipe := self.place.recipe) not in self.pins:
            self.pins = [*self.pins, recipe][-5:]
        press(self.page, "Pin to compare")

    def reload(self):
        self.page.reload()

    def back(self):
        self.key_a_slider()
        if self.page.evaluate("navigation.canGoBack"):
            self.page.go_back()
        if self.page.evaluate("location.pathname") != "/":
            self.page.get_by_role("link", name="Train", exact=True).click()

    def drop_the_connection(self):
        self.page.context.set_offline(True)
        self.key_a_slider()
        self.page.context.set_offline(False)

    def look_at_another_page(self):
        before = self.place.recipe
        name = self.chance.choice(["Compare", "Draw", "Step by step", "Lessons"])
        self.page.get_by_role("link", name=name, exact=True).click()
        expect(self.page.locator(PLAYER)).to_have_count(0)
        self.page.locator(".gn canvas").first.wait_for()
        if self.chance.random() < 0.5:
            self.page.reload()
        self.page.get_by_role("link", name="Train", exact=True).click()
        self.page.locator(PLAYER).wait_for()
        assert self.place.recipe == before

    def agree(self, page=None):
        """The screen is the address's."""
        page, place = page or self.page, self.place
        expect(page.locator(PLAYER)).to_have_attribute("data-run", place.recipe.trained.key)
        page.wait_for_function(f"!document.querySelector('{PLAYER}').player.feed.isBehind")
        shown = place.shown
        values = max(shown.hidden, default=0), shown.learning_rate, shown.l2
        for name, value in zip(SLIDERS, values, strict=True):
            slider = page.get_by_role("slider", name=name)
            expect(slider).to_have_attribute("aria-valuetext", number_text(value))
        expect(page.get_by_role("radio", name=shown.source.label)).to_be_checked()
        expect(page.locator(".gn-nodes [aria-pressed=true]")).to_have_count(len(shown.off))
        if "at" in place.marks:
            last = state(page, "player.playback.stops.at(-1)")
            step = str(min(place.marks["at"], last))
            expect(page.locator(PLAYER)).to_have_attribute("data-step", step)

    def agree_with_a_file(self):
        place = self.place
        if state(self.page, "player.playback.scene.rows[0]"):
            model = load_model(save(self.page, "Model (.npz)"))
            assert model.config == place.config
            step = place.marks.get("at", place.config.steps)
            if (run := fit(place.config)).diverged_at is None:
                assert (step if model.step is None else model.step) == step
                if step == place.config.steps:
                    assert np.array_equal(model.network.weights[-1], run.network.weights[-1])


ACTS = [
    *(Wanderer.key_a_slider, Wanderer.drag_a_slider, Wanderer.pick_data, Wanderer.use_a_menu),
    *(Wanderer.paint, Wanderer.switch_a_node, Wanderer.scrub, Wanderer.change_mid_run),
    *(Wanderer.pin, Wanderer.reload, Wanderer.back, Wanderer.drop_the_connection),
    Wanderer.look_at_another_page,
]


def test_the_screen_the_address_a_fresh_tab_and_a_saved_file_agree(visit):
    chance = random.Random(SEED)
    page = visit("/?steps=100", reduced_motion="reduce" if SEED % 2 else None)
    wanderer, other = Wanderer(page, chance), visit("/_stcore/health", reduced_motion="reduce")
    wanderer.agree()
    for _ in range(MOVES):
        act = chance.choice(ACTS)
        print(act.__name__, page.url)
        act(wanderer)
        wanderer.agree()
        count = f" ({len(wanderer.pins)})" if wanderer.pins else ""
        expect(page.locator(".gn-pin")).to_have_text(f"Pin to compare{count}")
        other.goto(page.evaluate("location.href"))
        wanderer.agree(other)
        wanderer.agree_with_a_file()


def test_a_page_that_was_left_does_nothing_more(visit):
    page = visit("/?steps=10", reduced_motion="reduce")
    page.locator(PLAYER).wait_for()
    tour(page, list(PAGES))
