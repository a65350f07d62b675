"""A visitor who does anything, in any order. What they see must always be what their address says.

With --thorough, as in CI, they try every action that each page offers. Otherwise they make a few
moves on Train, and only the last is checked against a fresh tab and a saved file.
GLASSNET_WANDER=MOVES:SEED adds that many moves on every page, from another seed.
"""

import os
import random
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

from benchmarks.harness import PLAYER, point_at_slider
from nn_core import fit
from nn_core.config.controls import number_text
from nn_core.exercises.reading import all_exercises
from nn_core.lessons.reading import all_lessons
from nn_core.live.address.place import read_place
from nn_core.model import load_model
from tests.browser.pages import link, press, save, state
from tests.browser.tour import PAGES, tour
from tests.paths import ROOT

MOVES, SEED = map(int, os.environ.get("GLASSNET_WANDER", "0:0").split(":"))
FEW = 5
LINKS = {"Train": "", "Compare": "Compare", "Draw": "Draw", "Step by step": "Step_by_step"}
LINKS |= {"Lessons": "Lessons"}


def action(method):
    method.is_action = True
    return method


class Wanderer:
    """What can be done on any page. Each page adds its address, its view and its own actions."""

    start = view = ""
    sliders = ()

    def __init__(self, page, chance):
        self.page, self.chance, self.pins = page, chance, []
        self.path = urlsplit(self.start).path

    @classmethod
    def actions(cls):
        return [name for name in dir(cls) if hasattr(getattr(cls, name), "is_action")]

    @property
    def place(self):
        link(self.page)
        return read_place(self.page.evaluate("location.search.slice(1)"), lambda: all_lessons()[0])

    def changing(self, act):
        """Some controls reach the address by way of the server."""
        before = self.page.evaluate("location.href")
        act()
        self.page.wait_for_function("before => location.href !== before", arg=before)

    def change_something(self):
        """With a control that needs no server."""

    def come_home(self):
        while self.page.evaluate("location.pathname") != self.path:
            self.page.go_back()

    @action
    def reload(self):
        self.page.reload()

    @action
    def back(self):
        self.change_something()
        if self.page.evaluate("navigation.canGoBack"):
            self.page.go_back()
        if self.page.evaluate("location.pathname") != self.path:
            self.come_home()

    @action
    def drop_the_connection(self):
        self.page.context.set_offline(True)
        self.change_something()
        self.page.context.set_offline(False)

    @action
    def look_at_another_page(self):
        before = self.place.recipe
        name = self.chance.choice([name for name in LINKS if f"/{LINKS[name]}" != self.path])
        self.page.get_by_role("link", name=name, exact=True).click()
        self.page.wait_for_url(lambda url: urlsplit(url).path == f"/{LINKS[name]}")
        if name == "Train":
            self.page.locator(".gn-pin").wait_for()
        else:
            expect(self.page.locator(f"[data-view={self.view}]")).to_have_count(0)
        self.page.locator(".gn canvas").first.wait_for()
        if self.chance.random() < 0.5:
            self.page.reload()
        self.come_home()
        self.page.locator(f"[data-view={self.view}]").wait_for()
        assert self.place.recipe == before

    def agree(self, page):
        """The screen of that tab is the one that this tab's address names."""
        expect(page.locator(f"[data-view={self.view}]")).to_be_visible()
        shown = self.place.shown
        values = max(shown.hidden, default=0), shown.learning_rate, shown.l2
        for name, value in zip(self.sliders, values, strict=False):
            slider = page.get_by_role("slider", name=name)
            expect(slider).to_have_attribute("aria-valuetext", number_text(value))

    def check(self, fresh):
        fresh.goto(self.page.evaluate("location.href"))
        self.agree(fresh)


class WithSliders(Wanderer):
    sliders = ("Hidden nodes", "Learning rate", "Lambda")

    def change_something(self):
        self.key_a_slider()

    @action
    def key_a_slider(self):
        slider = self.page.get_by_role("slider", name=self.chance.choice(self.sliders))
        for _ in range(self.chance.randint(1, 3)):
            slider.press(self.chance.choice(["ArrowLeft", "ArrowRight"]))

    @action
    def drag_a_slider(self):
        name = self.chance.choice(self.sliders)
        point_at_slider(self.page, name)
        self.page.mouse.down()
        for _ in range(3):
            point_at_slider(self.page, name, self.chance.uniform(0, 0.8))
        self.page.mouse.up()


class WithPlayer(WithSliders):
    view = "player"

    @action
    def switch_a_node(self):
        if self.place.config.hidden:
            self.page.locator(".gn-diagram").hover()
            self.page.get_by_label("Switch off layer 1 node 1", exact=True).click()

    @action
    def scrub(self):
        timeline = self.page.get_by_label("Timeline")
        timeline.fill(str(self.chance.randint(0, int(timeline.get_attribute("max")))))

    def agree(self, page):
        place = self.place
        expect(page.locator(PLAYER)).to_have_attribute("data-run", place.recipe.trained.key)
        page.wait_for_function(f"!document.querySelector('{PLAYER}').player.feed.isBehind")
        super().agree(page)
        expect(page.locator(".gn-nodes [aria-pressed=true]")).to_have_count(len(place.shown.off))
        if "at" in place.marks:
            last = state(page, "player.playback.stops.at(-1)")
            step = str(min(place.marks["at"], last))
            expect(page.locator(PLAYER)).to_have_attribute("data-step", step)


class Train(WithPlayer):
    start = "/?steps=100"

    def come_home(self):
        self.page.get_by_role("link", name="Train", exact=True).click()

    @action
    def pick_data(self):
        names = {"Moons", "XOR", "Blobs", "Slope", "Paint"} - {self.place.config.source.label}
        self.changing(self.page.get_by_text(self.chance.choice(sorted(names)), exact=True).click)

    @action
    def use_a_menu(self):
        self.page.get_by_test_id("stPopoverButton").filter(has_text="Network").click()
        self.changing(self.page.get_by_text("Biases", exact=True).click)
        self.page.keyboard.press("Escape")

    @action
    def paint(self):
        place = {"x": self.chance.randint(100, 280), "y": self.chance.randint(50, 250)}
        self.page.locator(".gn-paintable").click(position=place)

    @action
    def change_mid_run(self):
        self.scrub()
        button = self.page.get_by_role("button", name="Continue from here")
        if self.place.marks.get("at") and button.count():
            self.agree(self.page)
            button.click()
            self.key_a_slider()

    @action
    def pin(self):
        if (recipe := self.place.recipe) not in self.pins:
            self.pins = [*self.pins, recipe][-5:]
        press(self.page, "Pin to compare")

    def agree(self, page):
        super().agree(page)
        expect(page.get_by_role("radio", name=self.place.shown.source.label)).to_be_checked()

    def check(self, fresh):
        super().check(fresh)
        count = f" ({len(self.pins)})" if self.pins else ""
        expect(self.page.locator(".gn-pin")).to_have_text(f"Pin to compare{count}")
        self.agree_with_a_file()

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


class Lesson(WithPlayer):
    start = "/Lessons?lesson=hidden-nodes&guess=1&part=Challenge"
    sliders = ("Hidden nodes",)

    @action
    def use_a_menu(self):
        self.changing(self.page.get_by_role("button", name="Increment").click)


class Sweep(WithSliders):
    start, view = "/Compare?steps=20&sweep=seed=0,1", "sweep"

    @action
    def pick_data(self):
        names = {"Moons", "Circles", "XOR"} - {self.place.config.source.label}
        self.page.get_by_role("combobox", name="Data set").click()
        self.changing(self.page.get_by_role("option", name=self.chance.choice(sorted(names))).click)

    def agree(self, page):
        super().agree(page)
        outcomes = [fit(self.place.config.replace(seed=seed)).outcome for seed in (0, 1)]
        expect(page.locator(".gn-cell b")).to_have_text(outcomes)


class Pins(Sweep):
    start, view = "/Compare?view=pins&steps=20", "pins"

    @action
    def pin(self):
        press(self.page, "Pin this run")
        self.page.wait_for_url("**pin=*")

    def agree(self, page):
        WithSliders.agree(self, page)
        place = self.place
        pinned = [read_place(pin).config for pin in place.own.get("pin", [])]
        outcomes = [fit(config).outcome for config in dict.fromkeys([*pinned, place.config])]
        expect(page.locator(".gn-card b")).to_have_text(outcomes)


class StepByStep(Wanderer):
    start, view = "/Step_by_step?steps=20&network=run", "walkthrough"

    @action
    def change_something(self):
        press(self.page, f"Stage {self.chance.randint(2, 9)}:")

    def agree(self, page):
        stage = self.place.get("stage", "1")
        expect(page.get_by_test_id("walkthrough")).to_have_attribute("data-stage", stage)


class Draw(Wanderer):
    start, view = "/Draw?digit=3", "draw"

    @action
    def change_something(self):
        self.changing(lambda: self.page.get_by_label("Rotate").press("ArrowRight"))

    def agree(self, page):
        expect(page.get_by_test_id("reading").last).to_have_attribute("data-answer", "0")
        expect(page.get_by_label("Rotate")).to_have_value(self.place.get("turn", "0"))


class Teach(Wanderer):
    start, view = "/Teach?tasks=line", "assign"

    @action
    def change_something(self):
        self.changing(self.page.get_by_role("checkbox", name="Worksheet").click)

    def agree(self, page):
        has_worksheet = self.place.get("worksheet") == "1"
        expect(page.get_by_role("checkbox", name="Worksheet")).to_be_checked(checked=has_worksheet)


class Homework(Wanderer):
    start, view = "/Homework?homework=Week+1&tasks=line", "homework"

    @action
    def change_something(self):
        self.page.get_by_label("Student ID").fill("s001")

    def agree(self, page):
        expect(page.get_by_role("heading", name=self.place.get("homework"))).to_be_visible()


class Code(WithPlayer):
    """With no code of their own, so the built-in functions train."""

    start, view = "/Code?exercise=relu&steps=100", "code"
    sliders = ("Hidden nodes", "Learning rate")

    @action
    def turn_to_another_exercise(self):
        others = self.page.locator(".gn-exercises a:not([aria-current])")
        self.changing(others.nth(self.chance.randrange(7)).click)

    def agree(self, page):
        super().agree(page)
        title = all_exercises().by_name[self.place.get("exercise")].title
        expect(page.locator(".gn-code-work h2")).to_contain_text(title)


WANDERERS = [Train, Lesson, Sweep, Pins, StepByStep, Draw, Teach, Homework, Code]


def pytest_generate_tests(metafunc):
    if "kind" in metafunc.fixturenames:
        kinds = WANDERERS if metafunc.config.getoption("thorough") or MOVES else [Train]
        metafunc.parametrize("kind", kinds)


def test_the_screen_the_address_a_fresh_tab_and_a_saved_file_agree(visit, thorough, kind):
    chance, actions = random.Random(SEED), kind.actions()
    moves = chance.sample(actions, len(actions) if thorough else FEW)
    moves += chance.choices(actions, k=MOVES)
    page = visit(kind.start, reduced_motion="reduce" if SEED % 2 else None)
    wanderer, fresh = kind(page, chance), visit("/_stcore/health", reduced_motion="reduce")
    wanderer.agree(page)
    for number, move in enumerate(moves, 1):
        print(move, page.url)
        getattr(wanderer, move)()
        wanderer.agree(page)
        if thorough or MOVES or number == len(moves):
            wanderer.check(fresh)


def test_every_page_is_wandered_on():
    paths = {urlsplit(kind.start).path.lstrip("/") or "Train" for kind in WANDERERS}
    assert paths == {path.stem for path in ROOT.glob("pages/*.py")}


def test_a_page_that_was_left_does_nothing_more(visit_still, thorough):
    page = visit_still("/?steps=10")
    page.locator(PLAYER).wait_for()
    tour(page, list(PAGES), thorough)
