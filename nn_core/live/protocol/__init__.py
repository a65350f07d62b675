"""The one protocol: a view sends a numbered request, and gets a header and typed arrays back.

A request is a JSON object: its `number`, the `view` asked for, the visitor's `link` and `token`,
and whatever that view's function reads. If it cannot be answered, the header has a `problem`.
If that is a fault in Glassnet it also says `failed`, and the browser offers to try again.
A header may list the albums of pictures that Python is `lacking`, which the browser then gives.
"""

import importlib
import logging
from typing import Any

from nn_core.arrays import IN_BROWSER
from nn_core.config.kinds import Choice, Number
from nn_core.live.work.host import Dropped, Host
from nn_core.live.work.underway import Queued
from nn_core.live.work.uploads import Gone
from nn_core.own.functions import PartError
from nn_core.refusal import Refusal

from .request import Answer, Request
from .wire import pack

# Each view's module in views/, which is imported on first use, and its function.
VIEWS = {
    "place": "page:place",
    "keep": "page:keep",
    "qr": "page:qr",
    "glossary": "page:glossary",
    "run": "train.player:run",
    "preview": "train.player:preview",
    "save": "train.saving:save",
    "train-page": "forms:train_page",
    "compare-page": "forms:compare_page",
    "draw-page": "draw.pad:page",
    "lessons-page": "forms:lessons_page",
    "teach-page": "forms:teach_page",
    "pins": "compare.pins:pins",
    "pins-file": "compare.pins:file",
    "sweep": "compare.sweep:sweep",
    "sweep-layout": "compare.sweep:sweep",  # a first request, whose answer a site can record
    "sweep-file": "compare.sweep:file",
    "pad": "draw.pad:pad",
    "reader": "draw.readers:train",
    "mistakes": "draw.mistakes:mistakes",
    "walk": "step_by_step.walkthrough:walk",
    "worksheet": "step_by_step.walkthrough:worksheet",
    "lessons": "lessons.lessons:contents",
    "lesson": "lessons.lessons:lesson",
    "lesson-draft": "lessons.making:draft",
    "lesson-file": "lessons.making:file",
    "glimpse": "lessons.lesson_picture:glimpse",
    "exercises": "code.exercises:contents",
    "exercises-file": "code.exercises:file",
    "check": "code.checks:check",
    "pieces": "code.checks:pieces",
    "homework-choices": "homework.setting:choices",
    "homework": "homework.homework:homework",
    "own-sheet": "homework.homework:worksheet",
    "own-number": "homework.homework:number",
    "restore": "homework.restoring:restore",
    "hand-in": "homework.homework:hand_in",
    "give-hand-ins": "homework.marking:give",
    "marks": "homework.marking:marks",
    "marks-file": "homework.marking:marks_file",
    "landscape": "train.landscape:landscape",
    "layers": "train.layers:layers",
    "predictions": "train.mistakes:predictions",
    "drawing": "train.layers:drawing",
    "filters": "train.feature_maps:filters",
    "give-pictures": "train.pictures:give",
    "picture-folders": "train.pictures:folders",
    "picture-split": "train.pictures:split",
    "try": "train.pictures:try_it",
    "board": "board.board:board",
    "board-code": "board.board:code",
    "backdrop": "board.board:backdrop",
    "seat": "board.seat:report",
}


def sentence(problem: object) -> str:
    text = str(problem)
    return text[:1].upper() + text[1:].rstrip(".") + "."


def error_entry(error: PartError) -> dict[str, Any]:
    """A mistake in a student's code, for the editor to mark."""
    entry = {"exercise": error.file.removesuffix(".py"), "line": error.line, "text": error.text}
    return entry | ({"isOutOfMemory": True} if isinstance(error.__cause__, MemoryError) else {})


async def answer(parts: Any, host: Host) -> bytes:
    """The answer to any request. A fault in Glassnet is raised, for the carrier's `failure`."""
    request, number = Request(parts if isinstance(parts, dict) else {}, host), None
    try:
        number = request.get("number", Number(0, 2**53, whole=True))
        module, function = VIEWS[request.get("view", Choice(VIEWS), "place")].split(":")
        view = getattr(importlib.import_module(f"nn_core.live.views.{module}"), function)
        reply = await view(request)
    except Dropped:
        reply = Answer({"dropped": True})
    except Queued as queued:
        (position,) = queued.args
        problem = f"The server is full. Your run is number {position:,} in the queue"
        reply = Answer({"problem": f"{problem}, and starts by itself.", "queued": position})
    except MemoryError:
        who = "Python" if IN_BROWSER else "The server"
        reply = Answer({"problem": f"{who} ran out of memory for this. Try something smaller."})
    except PartError as error:
        reply = Answer({"problem": str(error), "error": error_entry(error)})
    except Refusal as error:
        reply = Answer({"problem": sentence(error), "gone": isinstance(error, Gone)})
        if isinstance(error, Gone) and error.lacking:
            reply.header["lacking"] = error.lacking
    return pack(reply.header | {"number": number}, reply.arrays)


def failure(error: Exception) -> bytes:
    """Log a fault with its traceback, and give the answer that tells the page of it."""
    logging.getLogger("glassnet").error("A request failed.", exc_info=error)
    who, log = ("Python", "the browser's console") if IN_BROWSER else ("The server", "its log")
    problem = f"{who} failed. This is not your mistake, and the details are in {log}."
    return pack({"problem": problem, "failed": True})
