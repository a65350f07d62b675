"""A class that reports to a live board, by the rules of static/board/member.js and board/leader.js.

It is the busiest case: every student has a new picture at every look, and the wall is open.
"""

import asyncio
import base64
import secrets
import time
from typing import Any

from benchmarks.student import FAULTS, Browser, Tally

LOOK_SECONDS, POLL_SECONDS = 1.0, 0.25
LESSON = "overfitting"  # the 2-D lesson with the most weights
LINK = f"lesson={LESSON}&guess=1"


async def lesson(url: str, students: int, seconds: float, arriving: float = 5) -> Tally:
    """The latencies are how far behind the board is: for each picture, from when it was drawn.

    That is taken to be just after the student's look before, the earliest that it can have been.
    The students join one by one, over the first `arriving` seconds.
    """
    tally, until = Tally(), time.monotonic() + seconds
    teacher, secret = Browser(url), secrets.token_hex(16)
    code = (await teacher.ask(view="board-code", secret=secret))["code"]
    plan = {"view": "board", "room": code, "secret": secret, "lesson": LESSON, "names": True}
    await teacher.ask(**plan)
    weights = (await teacher.fetch(view="run", link=LINK))[1]["weights"][-1]
    values = base64.b64encode(weights.tobytes()).decode()
    unseen: dict[str, dict[int, float]] = {str(number): {} for number in range(students)}

    async def report(name: str) -> None:
        browser, step = Browser(url, f"student {name}"), 0
        await asyncio.sleep(arriving * int(name) / students)
        mine = {"room": code, "name": name, "work": {LESSON: {"guess": 1}}, "link": LINK}
        looked = time.monotonic()
        while time.monotonic() < until - 3:
            await asyncio.sleep(LOOK_SECONDS - (time.monotonic() - looked) % LOOK_SECONDS)
            step += 1
            unseen[name][step], looked = looked, time.monotonic()
            picture = {"stamp": str(step), "step": step, "accuracy": 0.9, "values": values}
            await browser.ask(view="seat", **mine, **picture)
        browser.close()

    async def watch() -> None:
        held: dict[str, Any] = {}
        while time.monotonic() < until:
            header = await teacher.ask(**plan, **held, wall=True)
            held = {name: header[name] for name in ("edition", "since")}
            for seat in [seat for seat in header["seats"] if seat.get("picture")]:
                waiting = unseen[seat["name"]]
                for step in [step for step in waiting if step <= seat["picture"]["step"]]:
                    tally.latencies.append(1000 * (time.monotonic() - waiting.pop(step)))
            await asyncio.sleep(POLL_SECONDS)
        if header["guessed"] != students or any(unseen.values()):
            raise ValueError("some reports never reached the board")

    for result in await asyncio.gather(watch(), *map(report, unseen), return_exceptions=True):
        if isinstance(result, FAULTS):
            tally.errors += 1
        elif result:
            raise result
    teacher.close()
    return tally
