"""The exercises' texts, and their notebook. Nothing here runs any code, so a server can answer."""

from typing import Any, TypedDict

from nn_core.config import DATASETS, PARTS, Config, links
from nn_core.exercises.content import Exercise
from nn_core.exercises.notebook import NAME, notebook
from nn_core.live.protocol.progress import File, file_answer
from nn_core.live.protocol.request import Answer, Request
from nn_core.own.decorators import part_name

# A run of plain gradient descent needs these pieces, and no others.
_ESSENTIAL = ("activation", "dense_forward", "loss", "dense_backward", "update")


class Contents(TypedDict):
    exercises: list[dict[str, Any]]
    alone: list[str]  # with these passed, a network runs on the student's code alone
    free: dict[str, Any]
    notes: list[str]


def _ending(kind: str, function: str) -> str:
    """The lines that follow the function in a downloaded file, and say how to train with it."""
    if kind not in PARTS:
        run = f"glassnet.fit(glassnet.using(glassnet.preset(l2=0.001), {kind}={function}))"
        return f"# --parts cannot choose this piece. To train with it in Python:\n# {run}\n"
    use = f"glassnet train --parts FILE.py --{kind} {part_name(kind, function)}"
    return f"import glassnet\n\nglassnet.{kind}({function})  # {use}\n"


def _described(exercise: Exercise) -> dict[str, Any]:
    def link(config: Config) -> str:
        return links.query(links.write(config) | {"exercise": exercise.name})

    runs = {exercise.config.dataset: exercise.config}
    runs.setdefault("mnist", exercise.mnist)
    words = ("name", "title", "text", "hints", "starter", "sliders")
    return {name: getattr(exercise, name) for name in words} | {
        "ending": _ending(exercise.piece, exercise.function),
        "links": {name: link(config) for name, config in runs.items()},  # it opens with the first
        "choices": [(name, DATASETS[name]) for name in runs],
    }


async def contents(request: Request) -> Answer[Contents]:
    found = request.host.exercises()
    exercises = found.by_name.values()
    firsts = {each.piece: each.name for each in reversed(exercises) if each.is_standard}
    datasets = [(name, DATASETS[name]) for name in found.free["datasets"]]
    return Answer(
        {
            "exercises": [_described(each) for each in exercises],
            "alone": [firsts[piece] for piece in _ESSENTIAL],
            "free": found.free | {"datasets": datasets},
            "notes": [f"An exercise was left out. {note}" for note in found.notes],
        }
    )


async def file(request: Request) -> Answer[File]:
    exercises = list(request.host.exercises().by_name.values())
    content = await request.host.once((NAME, repr(exercises)), notebook, exercises)
    return file_answer(NAME, content)
