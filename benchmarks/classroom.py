"""A class on one server: `python benchmarks/classroom.py --students 30 --json`.

It starts its own server on 127.0.0.1. Each student drags a slider every 3 to 7 seconds; a third
are on MNIST, half of those with hidden nodes. One real Chromium watches alongside. With
--scenario, they do something else instead, or others do beside them.
"""

import argparse
import asyncio
import itertools
import json
import math
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import crowds, hall, room
from benchmarks.harness import (
    UNANSWERED_MS,
    Server,
    chromium,
    cpu_seconds,
    memory_mb,
    move_slider,
    peak_memory,
    serve,
    wait_for_step,
)
from benchmarks.student import Browser, Student, Tally

HEAVIEST = "dataset=mnist&hidden=256,256,256,256,256,256&batch_size=1024&steps=100000"
WATCHED = {"mnist-128": "dataset=mnist&hidden=128", "mnist-conv": "preset=mnist-conv"}
LARGEST_SWEEP = (
    "dataset=fashion&hidden=256,256,256,256,256,256&optimizer=adam&batch_size=1024&steps=2"
    "&sweep=hidden=200,210,220,230,240,256&sweep=learning_rate=0.001,0.002,0.003,0.004,0.005,0.006"
)


def link_for(number: int) -> str:
    """Each has a seed of their own, so that nobody gains from another's run in the cache."""
    kinds = ["dataset=moons&hidden=8", "dataset=moons&hidden=8", "dataset=mnist&hidden=0"] * 2
    kinds[-1] = "dataset=mnist&hidden=128"
    return f"{kinds[number % 6]}&learning_rate=0.2&l2=0&seed={number + 1}"


def percentiles(latencies: list[float], prefix: str = "") -> dict[str, int]:
    return {f"{prefix}p{p}_ms": round(np.percentile(latencies, p)) for p in (50, 95) if latencies}


async def lone(server: Server) -> Tally:
    """One student at a time, of each kind in the class's proportions."""
    tally = Tally()
    for number in range(6):
        await Student(server.url, link_for(6000 + number), tally, number).attend(8)
    return tally


async def full_class(
    server: Server, arguments: argparse.Namespace
) -> tuple[Tally, Tally, list[tuple[int, int]]]:
    """The students' tally, that of any others beside them, and the memory each second."""
    tally, others, memory = Tally(), Tally(), []
    until, newcomers = time.monotonic() + arguments.seconds, itertools.count()

    async def seat(number: int) -> None:
        await asyncio.sleep(5 * number / arguments.students)
        while (left := until - time.monotonic()) > 3:
            visitor = 6 * next(newcomers) + number % 6
            stay = min(left, random.Random(visitor).uniform(20, 90)) if arguments.turnover else left
            await Student(server.url, link_for(visitor), tally, visitor).attend(stay)

    async def watch_memory() -> None:
        while time.monotonic() < until:
            memory.append(await asyncio.to_thread(memory_mb, psutil.Process(server.process.pid)))
            await asyncio.sleep(1)

    tasks = [watch_memory(), *map(seat, range(arguments.students))]
    if arguments.heavy:
        tasks.append(Student(server.url, HEAVIEST, Tally(), 0, False).attend(arguments.seconds))
    if arguments.scenario == "drawing":
        tasks.append(crowds.drawing(server.url, arguments.students, arguments.seconds))
    if arguments.scenario == "downloads":
        tasks.append(crowds.downloads(server.url, 20, arguments.seconds))
    if arguments.scenario == "board":
        tasks.append(room.lesson(server.url, arguments.students, arguments.seconds))
    *_, last = await asyncio.gather(*tasks)
    return tally, last or others, memory


async def same_link(server: Server, students: int) -> dict[str, float]:
    """Server CPU seconds to show one MNIST run to its end: to one, to all at once, and again."""
    process, costs = psutil.Process(server.process.pid), {}
    for name, count, seed in (("one", 1, 1), ("all", students, 2), ("all_again", students, 2)):
        link, used = f"dataset=mnist&hidden=128&seed={seed}", cpu_seconds(process)
        watchers = [Student(server.url, link, Tally(), 0, False) for _ in range(count)]
        await asyncio.gather(*(watcher.attend(120) for watcher in watchers))
        costs[f"{name}_cpu_s"] = round(cpu_seconds(process) - used, 2)
    return costs


async def all_watch(server: Server, students: int, link: str) -> dict[str, Any]:
    """Each watches a run with their own seed to its end, while one more moves sliders on moons."""
    tally, beside, started = Tally(), Tally(), time.monotonic()
    mover = asyncio.create_task(Student(server.url, link_for(0), beside, 0).attend(math.inf))
    watchers = [Student(server.url, f"{link}&seed={n}", tally, n, False) for n in range(students)]
    await asyncio.gather(*(watcher.attend(600) for watcher in watchers))
    mover.cancel()
    return {
        "finished": sum(watcher.steps[-1:] == [watcher.last_step] for watcher in watchers),
        "seconds_until_the_last": round(time.monotonic() - started),
        "restarts": tally.restarts,
        "queued_requests": tally.queued,
        "stalled": round(tally.stalled / max(tally.playing, 1e-9), 2),
        "errors": tally.errors + beside.errors,
        **percentiles(beside.latencies, "moons_"),
    }


async def largest_sweep(server: Server) -> dict[str, Any]:
    """One student's largest Fashion sweep, as short as it can be, and then its figure."""
    request = {"view": "sweep-file", "kind": "png", "link": LARGEST_SWEEP, "agreed": True}
    await Browser(server.url).download(**request)
    return {}


def lecture_hall(students: int, seconds: float) -> dict[str, Any]:
    """A class that trains in its browsers, with the board's wall open. See hall.py."""
    with serve(GLASSNET_TRAIN_IN_BROWSER="1") as server:
        visit, process = hall.real_visit(server), psutil.Process(server.process.pid)
        used, started = cpu_seconds(process), time.monotonic()
        with peak_memory(server, 1) as peak:
            board, costs = hall.lecture(server, visit, students, seconds)
        cores = (cpu_seconds(process) - used) / (time.monotonic() - started)
    return {
        "students": students,
        **percentiles(board.latencies, "board_"),
        "board_most_ms": round(max(board.latencies, default=0)),
        "memory_mb": peak[0],
        "rss_mb": peak[1],
        **percentiles(costs.pages.latencies, "page_"),
        **percentiles(costs.moves.latencies, "slider_"),
        "errors": board.errors + costs.pages.errors,
        "files_each": len(visit.page + visit.python),
        "downloaded_mb": round(costs.downloaded / 1e6),
        "server_cores": round(cores, 2),
    }


def measure(server: Server, arguments: argparse.Namespace) -> dict[str, Any]:
    process = psutil.Process(server.process.pid)
    alone = asyncio.run(lone(server))
    with ThreadPoolExecutor(1) as pool, chromium() as browser:
        page, seen = browser.new_page(viewport={"width": 1366, "height": 768}), []
        faults: list[object] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(server.url)
        wait_for_step(page, 1)
        used, started = cpu_seconds(process), time.monotonic()
        lesson = pool.submit(asyncio.run, full_class(server, arguments))
        while wait([lesson], timeout=5).not_done:
            seen.append(move_slider(page, "Learning rate", 0.6 + 0.05 * (len(seen) % 5)))
        tally, others, memory = lesson.result()
        cores = (cpu_seconds(process) - used) / (time.monotonic() - started)
    time.sleep(3)
    used = cpu_seconds(process)
    time.sleep(3)
    is_board = arguments.scenario == "board" and others.latencies
    return {
        "students": arguments.students,
        **percentiles(tally.latencies),
        "stalled": round(tally.stalled / max(tally.playing, 1e-9), 4),
        "errors": tally.errors
        + others.errors
        + alone.errors
        + len(faults)
        + seen.count(UNANSWERED_MS),
        **percentiles(others.latencies, f"{arguments.scenario}_"),
        **({"board_most_ms": round(max(others.latencies))} if is_board else {}),
        "previews_in_time": round(float(np.mean(tally.previews)), 2),
        "memory_mb": max(once for once, _ in memory),
        "rss_mb": max(each for _, each in memory),
        **percentiles(alone.latencies, "lone_"),
        **percentiles(seen, "chromium_"),
        "moves": len(tally.latencies),
        "server_cores": round(cores, 2),
        "cores_after_leaving": round((cpu_seconds(process) - used) / 3, 3),
        "memory_mb_by_minute": [once for once, _ in memory[59::60]],
    }


def ordinary_class(arguments: argparse.Namespace) -> dict[str, Any]:
    with serve() as server:
        for number in (0, 2):  # the server loads its libraries and MNIST
            asyncio.run(Student(server.url, link_for(number), Tally(), 0, False).attend(3))
        if arguments.same_link:
            results = asyncio.run(same_link(server, arguments.students))
        elif arguments.scenario in (*WATCHED, "largest-sweep"):
            link, count = WATCHED.get(arguments.scenario), arguments.students
            with peak_memory(server) as peak:
                work = all_watch(server, count, link) if link else largest_sweep(server)
                results = asyncio.run(work)
            results |= dict(zip(("memory_mb", "rss_mb"), peak, strict=True))
        elif arguments.scenario in ("sweep", "gif"):
            tally = asyncio.run(getattr(crowds, arguments.scenario)(server.url, arguments.students))
            seconds = round(max(tally.latencies, default=0) / 1000, 1)
            results = {"seconds_until_the_last": seconds, "errors": tally.errors}
        else:
            results = measure(server, arguments)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--turnover", action="store_true", help="visitors come and go, for a soak")
    parser.add_argument("--heavy", action="store_true", help="one more runs the largest network")
    parser.add_argument("--same-link", action="store_true", help="instead, all watch one run")
    parser.add_argument(
        "--scenario",
        choices=(
            "sweep",
            "gif",
            "drawing",
            "downloads",
            "board",
            "hall",
            *WATCHED,
            "largest-sweep",
        ),
        help="all run the default MNIST sweep, or ask for one GIF; or as many again draw digits, "
        "or 20 download files, beside the class; or the class also reports to a live board; "
        "or it does that on a server with --train-in-browser (hall); "
        "or each watches a run of their own on images; or one runs the largest sweep",
    )
    arguments = parser.parse_args()
    if arguments.scenario == "hall":
        results = lecture_hall(arguments.students, arguments.seconds)
    else:
        results = ordinary_class(arguments)
    lines = "\n".join(f"{name}: {value}" for name, value in results.items())
    print(json.dumps(results) if arguments.json else lines)


if __name__ == "__main__":
    main()
