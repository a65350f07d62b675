"""How long a class's homework takes to deal and to mark: `python -m benchmarks.grading`."""

import argparse
import asyncio
import io
import os
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from nn_core.cli import main as glassnet
from nn_core.homework.assignment import Assignment
from nn_core.homework.hand_in import HandIn, Task, Terms, written
from nn_core.homework.pencil import own_sheet, questions
from nn_core.lessons.reading import all_lessons
from nn_core.live import Host, answer
from nn_core.live.address.place import query
from nn_core.live.protocol.wire import unpack
from nn_core.live.views.homework.links import link_of
from nn_core.publishing.in_browser import lone_host


def solved(host: Host, assignment: Assignment, student: str) -> dict[str, Any]:
    """What the browser of a student who got everything right would send."""
    lessons, runs = [host.lessons()[name] for name in assignment.lessons], {}
    for one in lessons:
        changed = one.solution.differences(one.config)
        settings = {f"my_{name}": [one.solution.text(name)] for name in changed}
        runs[one.name] = query({"lesson": [one.name]} | settings)
    sheet = questions(own_sheet(assignment, student)) if assignment.has_worksheet else ()
    return {
        "link": link_of(assignment, assignment.lessons),
        "student": student,
        "name": f"Student {student}",
        "guesses": {one.name: str(one.answer) for one in lessons},
        "runs": runs,
        "answers": {one.key: str(one.answer) for one in sheet},
        "explanation": "I followed the hints.",
    }


async def handed_in(host: Host, work: dict[str, Any]) -> bytes:
    while True:
        header, arrays = unpack(await answer({"view": "hand-in"} | work, host))
        if "problem" in header:
            raise ValueError(header["problem"])
        if "file" in header:
            return arrays["file"].tobytes()


def undealt(host: Host, assignment: Assignment, student: str) -> bytes:
    """The lessons' solutions on the student's first seeds, which cost as much to mark as any."""
    tasks = []
    for one in [host.lessons()[name] for name in assignment.lessons]:
        settings = {name: one.solution.text(name) for name in one.solution.differences(one.config)}
        tasks.append(Task(one.name, one.title, Terms.of(one), 0, "", False, settings, False))
    answers = solved(host, assignment, student)["answers"]
    return written(HandIn(assignment, student, "", "", tuple(tasks), answers, {}, ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=80)
    parser.add_argument("--dealt", type=int, default=5, help="students whose dealing is timed")
    parser.add_argument("--lessons", default="line,hidden-nodes,overfitting")
    arguments, lessons = parser.parse_args(), all_lessons()[0]
    assignment = Assignment("Benchmark", tuple(arguments.lessons.split(",")), True)
    host = lone_host(lambda: lessons)
    with TemporaryDirectory() as folder, threadpool_limits(1):
        for student in map(str, range(arguments.students)):
            Path(folder, f"{student}.json").write_bytes(undealt(host, assignment, student))
        before = os.times()
        with redirect_stdout(io.StringIO()) as report:
            glassnet(["grade", folder])
        *cpu, wall = (now - then for now, then in zip(os.times(), before, strict=True))
        marked = report.getvalue().splitlines()[0]
        print(f"{marked}: {wall:.1f} s, and {sum(cpu):.1f} CPU seconds over all cores", flush=True)
        for student in map(str, range(arguments.dealt)):
            began = time.process_time()
            asyncio.run(handed_in(host, solved(host, assignment, student)))
            print(f"Dealing to one student: {time.process_time() - began:.1f} CPU seconds")


if __name__ == "__main__":
    main()
