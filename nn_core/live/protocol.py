"""The one protocol: a view sends a numbered request, and gets a header and typed arrays back.

A request is a JSON object: its `number`, the `view` asked for, the visitor's `link` and `token`,
and whatever that view's function reads. If it cannot be answered, the header has a `problem`.
"""

import importlib
from typing import Any

from ..config.kinds import Choice, Number
from .host import Dropped, Host
from .request import Answer, Request
from .underway import Queued
from .uploads import Gone
from .wire import pack

# Each view's module, which is imported on first use, and its function.
VIEWS = {
    "place": "surroundings:place",
    "keep": "surroundings:keep",
    "qr": "surroundings:qr",
    "run": "player:run",
    "preview": "player:preview",
    "save": "saving:save",
    "train-page": "description:train_page",
    "lessons-page": "description:lessons_page",
    "pins": "pins:pins",
    "pins-file": "pins:file",
    "sweep": "grid:sweep",
    "sweep-file": "grid:file",
    "pad": "pad:pad",
    "reader": "readers:train",
    "mistakes": "mistakes:mistakes",
    "walk": "walk:walk",
    "worksheet": "walk:worksheet",
    "lessons": "course:contents",
    "lesson": "course:lesson",
    "glimpse": "glimpse:glimpse",
    "homework-choices": "coursework:choices",
    "homework": "coursework:homework",
    "own-sheet": "coursework:worksheet",
    "hand-in": "coursework:hand_in",
    "give-hand-ins": "marking:give",
    "marks": "marking:marks",
    "marks-file": "marking:marks_file",
    "landscape": "landscape:landscape",
    "layers": "inside:layers",
    "drawing": "inside:drawing",
    "filters": "feature_maps:filters",
    "board": "board:board",
    "board-code": "board:code",
    "backdrop": "board:backdrop",
    "seat": "seat:report",
}


def sentence(problem: object) -> str:
    text = str(problem)
    return text[:1].upper() + text[1:].rstrip(".") + "."


async def answer(parts: Any, host: Host) -> bytes:
    """The answer to any request."""
    request, number = Request(parts if isinstance(parts, dict) else {}, host), None
    try:
        number = request.get("number", Number(0, 2**53, whole=True))
        module, function = VIEWS[request.get("view", Choice(VIEWS), "place")].split(":")
        view = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        reply = await view(request)
    except Dropped:
        reply = Answer({"dropped": True})
    except Queued as queued:
        (position,) = queued.args
        problem = f"The server is full. Your run is number {position:,} in the queue"
        reply = Answer({"problem": f"{problem}, and starts by itself.", "queued": position})
    except MemoryError:
        reply = Answer({"problem": "The server ran out of memory for this. Try something smaller."})
    except ValueError as error:
        reply = Answer({"problem": sentence(error), "gone": isinstance(error, Gone)})
    return pack(reply.header | {"number": number}, reply.arrays)
