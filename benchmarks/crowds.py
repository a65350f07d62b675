"""A class that all does the same thing at once. benchmarks/classroom.py runs these."""

import asyncio
import math
import random
import time
from collections.abc import Awaitable, Callable

from benchmarks.student import FAULTS, Browser, Tally

Act = Callable[[Browser, int], Awaitable[None]]


async def together(url: str, students: int, link: str, page: str, act: Act) -> Tally:
    """Each opens the page and does the act. The latencies are from the start to each one's end."""
    tally, started = Tally(), time.monotonic()

    async def one(number: int) -> None:
        browser = Browser(url)
        try:
            async with browser.page(link, page):
                await act(browser, number)
            tally.latencies.append(1000 * (time.monotonic() - started))
        except FAULTS:
            tally.errors += 1

    await asyncio.gather(*map(one, range(students)))
    return tally


async def sweep(url: str, students: int) -> Tally:
    """The Compare page's default sweep of MNIST, until each has all its cells."""

    async def act(browser: Browser, _: int) -> None:
        header, have = {"sheet": None, "done": False}, []
        while not header["done"]:
            request = {"link": "dataset=mnist", "sheet": header["sheet"], "have": have}
            header = await browser.ask(view="sweep", agreed=True, **request)
            have += [cell["index"] for cell in header["cells"]]
        if len(have) != 25:
            raise ValueError("some cells never came")

    return await together(url, students, "dataset=mnist", "Compare", act)


async def gif(url: str, students: int) -> Tally:
    """The animation of a run that the server has not trained."""

    async def act(browser: Browser, _: int) -> None:
        await browser.download(view="save", kind="animation", link="seed=77")

    return await together(url, students, "seed=77", "", act)


async def drawing(url: str, students: int, seconds: float) -> Tally:
    """Each draws a stroke every 1 to 3 seconds. The latencies are those of the answers."""
    answers: list[float] = []
    until = time.monotonic() + seconds

    async def act(browser: Browser, number: int) -> None:
        chance, strokes = random.Random(number), []
        while await asyncio.sleep(chance.uniform(1, 3)) or time.monotonic() < until:
            wide, tall, first = (
                chance.uniform(40, 160),
                chance.uniform(40, 160),
                chance.uniform(0, 6),
            )
            angles = [first + point / 10 for point in range(40)]
            arc = [
                [round(200 + wide * math.cos(a)), round(200 + tall * math.sin(a))] for a in angles
            ]
            strokes = [*strokes[-1:], arc]
            asked = time.monotonic()
            await browser.ask(view="pad", link="", strokes=strokes)
            answers.append(1000 * (time.monotonic() - asked))

    return Tally(answers, errors=(await together(url, students, "", "Draw", act)).errors)


async def downloads(url: str, count: int, seconds: float) -> Tally:
    """So many different files of every kind, spread over the time."""
    waits: list[float] = []

    async def act(browser: Browser, number: int) -> None:
        await asyncio.sleep(0.8 * seconds * number / count)
        asked, kind = time.monotonic(), ("figures", "model", "code", "animation")[number % 4]
        await browser.download(view="save", kind=kind, link=f"seed={9000 + number}")
        waits.append(1000 * (time.monotonic() - asked))

    return Tally(waits, errors=(await together(url, count, "", "", act)).errors)
