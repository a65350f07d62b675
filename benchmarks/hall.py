"""A lecture hall on `glassnet serve --train-in-browser`. benchmarks/classroom.py runs this.

Each student arrives with an empty cache and fetches every file that a real Chromium did, Python
included. A third also fetch MNIST. Each holds a Streamlit session, watches the lesson's run from
the server while Python loads, and then moves sliders. Half-way, the teacher moves the whole class
at once. From arrival, everyone sends the board a new picture every second, as in room.py.

What the students' own computers do is left out. The stand-ins share the server's cores, and their
network is loopback, so the downloads come faster and closer together than a hall's would.
"""

import asyncio
import multiprocessing
import random
import secrets
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks import room
from benchmarks.harness import Server, chromium, wait_for_step
from benchmarks.student import FAULTS, Browser, Tally

ARRIVING_SHARE = 1 / 3  # of the time, during which the class arrives
CONNECTIONS = 6  # as a browser opens to one host
RERUN_SHARE = 0.2  # of slider moves, after which a click outside our views has Streamlit run
QUESTION = f"lesson={room.LESSON}"


class Visit(NamedTuple):
    """The paths of the files that a browser fetched."""

    page: list[str]
    python: list[str]
    images: list[str]


@dataclass
class Costs:
    pages: Tally = field(default_factory=Tally)  # ms for each run of a Streamlit page
    moves: Tally = field(default_factory=Tally)  # ms for the server's answers to a slider
    downloaded: int = 0  # bytes


def real_visit(server: Server) -> Visit:
    """One Chromium opens the lesson, starts Python, and then trains on MNIST."""
    paths: list[str] = []
    with chromium() as browser, browser.new_context() as context:
        context.set_default_timeout(600_000)  # the server may have to fetch Python first
        context.on(
            "request",
            lambda sent: (
                sent.method == "GET"
                and sent.url.startswith(server.url)
                and paths.append(urlsplit(sent.url).path)
            ),
        )
        page = context.new_page()
        page.goto(f"{server.url}/Lessons?{room.LINK}")
        page.wait_for_function("['ready', 'failed'].includes(document.body.dataset.python)")
        if page.evaluate("document.body.dataset.python") == "failed":
            raise RuntimeError("Python did not start in Chromium")
        first = dict.fromkeys(paths)
        page.goto(f"{server.url}/?dataset=mnist&set_steps=3")  # which the server leaves to Python
        wait_for_step(page, 3)
    python = [path for path in dict.fromkeys(paths) if "/api/python/" in path]
    return Visit(
        [path for path in first if path not in python],
        [path for path in python if path in first],
        [path for path in python if path not in first],
    )


class _Student:
    def __init__(self, url: str, number: int, costs: Costs) -> None:
        self.browser, self.costs = Browser(url, secrets.token_hex()), costs
        self.number, self.random = number, random.Random(number)

    async def download(self, paths: list[str]) -> None:
        left = iter(paths)

        async def line() -> None:
            for path in left:
                size = await self.browser.get(path)
                self.costs.downloaded += size

        await asyncio.gather(*(line() for _ in range(CONNECTIONS)))

    async def show(self, link: str, *views: str) -> None:
        """A new screen: Streamlit runs the page, and its views ask for what they draw."""
        started = time.monotonic()
        await self.rerun(link)
        self.costs.pages.latencies.append(1000 * (time.monotonic() - started))
        await self.ask(link, "place", *views)

    async def ask(self, link: str, *views: str) -> None:
        await asyncio.gather(*(self.browser.ask(view=view, link=link) for view in views))

    async def watch(self, link: str) -> None:
        """The frames of a run, for as long as the server stands in for the student's Python."""
        asked = {"view": "run", "link": link, "isLoading": True}
        header = await self.browser.ask(**asked)
        while "frames" in header and "end" not in header:
            await asyncio.sleep(2)
            held = {"film": header["film"], "begun": link, "want": 24}
            held["have"] = header["frames"][-1]["step"] if header["frames"] else asked["have"]
            header = await self.browser.ask(**(asked := asked | held))

    async def load_python(self, visit: Visit) -> None:
        await self.browser.ask(view="python")
        await self.download(visit.python + (visit.images if self.number % 3 == 0 else []))

    async def move_sliders(self, until: float) -> None:
        while time.monotonic() + (pause := self.random.uniform(3, 7)) < until:
            await asyncio.sleep(pause)
            link, started = f"{room.LINK}&set_l2={self.random.random() / 100}", time.monotonic()
            await self.ask(link, "place", "lesson")
            self.costs.moves.latencies.append(1000 * (time.monotonic() - started))
            if self.random.random() < RERUN_SHARE:
                await self.show(link)
        await asyncio.sleep(until - time.monotonic())

    async def attend(self, visit: Visit, began: float, seconds: float) -> None:
        await self.download(visit.page)
        async with self.browser.page("", "Lessons") as self.rerun:
            await self.ask("", "place", "lessons", "glossary")
            await self.show(QUESTION, "lesson", "glimpse")
            # One in ten comes back to settings of their own, as after a reload. Those wait.
            own = "" if self.number % 10 else f"&my_l2={(self.number + 1) / 1e5}"
            await self.show(room.LINK + own, "lesson")
            await asyncio.gather(
                self.watch(room.LINK + own),
                self.load_python(visit),
                self.follow_the_teacher(began + seconds / 2, began + seconds),
            )

    async def follow_the_teacher(self, moved: float, until: float) -> None:
        await self.move_sliders(moved + self.random.uniform(0, room.LOOK_SECONDS))
        await self.show(QUESTION, "lesson", "glimpse")
        await asyncio.sleep(self.random.uniform(0, min(10, (until - moved) / 3)))
        await self.show(room.LINK, "lesson")
        await self.move_sliders(until)


async def _students(url: str, visit: Visit, students: int, seconds: float) -> Costs:
    costs, began = Costs(), time.monotonic()

    async def one(number: int) -> None:
        await asyncio.sleep(ARRIVING_SHARE * seconds * number / students)
        try:
            await _Student(url, number, costs).attend(visit, began, seconds)
        except FAULTS:
            costs.pages.errors += 1

    await asyncio.gather(*map(one, range(students)))
    return costs


def _run_students(url: str, visit: Visit, students: int, seconds: float) -> Costs:
    return asyncio.run(_students(url, visit, students, seconds))


def lecture(server: Server, visit: Visit, students: int, seconds: float) -> tuple[Tally, Costs]:
    """The board's lag, and the rest. The downloads have a process of their own, to add no lag."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(Costs).result()  # so that it has started
        costs = pool.submit(_run_students, server.url, visit, students, seconds)
        board = room.lesson(server.url, students, seconds, ARRIVING_SHARE * seconds)
        return asyncio.run(board), costs.result()
