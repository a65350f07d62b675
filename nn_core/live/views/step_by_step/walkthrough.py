"""Step by step's answers: the problem that the address names, worked through, and on paper."""

import math
from typing import Any, NamedTuple, TypedDict, cast

import numpy as np

from nn_core.arrays import IN_BROWSER
from nn_core.by_hand.annotating import Board, board
from nn_core.by_hand.paper import Printed, numbered_page
from nn_core.by_hand.problem import FIRST_SHEET, Problem, Weight, pencil_problem, run_problem
from nn_core.config.kinds import Kind, Number, Record, Several, Switch
from nn_core.live.address.place import Place
from nn_core.live.protocol import sentence
from nn_core.live.protocol.progress import File, file_answer
from nn_core.live.protocol.request import STEP, Answer, Parts, Request, Text, part
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.scenes import flat_weights
from nn_core.live.work.scheduler import ERRANDS, NOW, PLAYBACK
from nn_core.refusal import Refusal
from nn_core.runs import Run

LAST_SHEET, LARGEST_WEIGHT, MOST_EDITS = 9999, 100, 100
_WEIGHT = {
    "layer": Number(0, 6, whole=True),
    "from": Number(-1, 1023, whole=True),
    "to": Number(0, 1023, whole=True),
}
_EDITS = Several(Record(_WEIGHT | {"value": Number(-LARGEST_WEIGHT, LARGEST_WEIGHT)}), MOST_EDITS)
_SHEET = Number(0, LAST_SHEET, whole=True)
_NEEDS_POINTS = "this needs a run on 2-D points. Choose one on the Train page"


class _Asked(Parts):
    shown_run: str | None = part(Text(40))  # what the Train page last drew
    shown_step: int = part(STEP, 0)
    answers: bool = part(Switch(), False)
    printed: bool = part(Switch(), False)


class Walk(TypedDict, total=False):
    controls: dict[str, Any]
    notes: list[str]
    share: float
    obstacle: str


class Worked(Walk, Board):
    edits: list[str]


class _Choices(NamedTuple):
    weight: Weight
    edits: tuple[tuple[int, int, int, float], ...]


def _own(place: Place, notes: list[str], name: str, kind: Kind | Record, default: Any) -> Any:
    """One of the page's parameters. If it cannot be used, the default, and a note."""
    values, refused = place.choices({name: (kind, default)})
    notes += refused
    return values[name]


def _choices(place: Place, notes: list[str], of: str) -> _Choices:
    """The chosen weight and the edits. Edits apply only to the network that `of` names."""
    edits = _own(place, notes, "edits", _EDITS, ()) if place.get("of", of) == of else ()
    return _Choices(_own(place, notes, "weight", Record(_WEIGHT), (0, 0, 0)), edits)


@np.errstate(all="ignore")
def _worked(problem: Problem, choices: _Choices) -> Answer[Worked]:
    edits = [edit for edit in choices.edits if problem.has(edit[:3])]
    for edit in edits:
        problem = problem.with_weight(edit[:3], edit[3])
    if not math.isfinite(problem.loss_value + problem.updated.loss_value):
        raise Refusal("the numbers have overflowed by this step. Choose an earlier one")
    chosen = choices.weight if problem.has(choices.weight) else (0, 0, 0)
    header = cast(Worked, board(problem, chosen))
    header["edits"] = [_EDITS.item.format(edit) for edit in edits]
    networks = {"weights": problem.network, "updated": problem.updated.network}
    return Answer(
        header, {name: flat_weights(n).astype(np.float32) for name, n in networks.items()}
    )


def _of_sheet(sheet: int, choices: _Choices) -> Answer[Walk]:
    return _worked(pencil_problem(sheet), choices)


def _of_run(run: Run, example: int, choices: _Choices) -> Answer[Walk]:
    return _worked(run_problem(run, example - 1), choices)


async def _sheet(request: Request, controls: dict[str, Any], notes: list[str]) -> Answer[Walk]:
    sheet = _own(request.place, notes, "sheet", _SHEET, FIRST_SHEET)
    controls |= {"sheet": sheet, "lastSheet": LAST_SHEET, "of": ""}
    arguments = sheet, _choices(request.place, notes, "")
    return await request.host.once(("sheet", *arguments), _of_sheet, *arguments, patience=NOW)


async def _run(request: Request, controls: dict[str, Any], notes: list[str]) -> Answer[Walk]:
    place, config = request.place, request.place.config
    if config.source.kind == "images":
        raise Refusal(_NEEDS_POINTS)
    if config.source.kind == "table" and IN_BROWSER:
        raise Refusal("this site cannot train on a table. Choose 2-D points on the Train page")
    live = await LiveRun.open(request.host, request.token, place.recipe, NOW)
    if live.scene[0]["kind"] != "plane" or live.is_empty:
        raise Refusal(_NEEDS_POINTS)
    was_shown = _Asked(request).shown_run == live.key
    step = place.marks.get("at", _Asked(request).shown_step if was_shown else 0)
    step, examples = min(max(step, 0), config.steps), live.scene[0]["rows"][0]
    example = _own(place, notes, "example", Number(1, 1_000_000, whole=True), 1)
    example, of = min(example, examples), f"{place.recipe.key[:8]}-{step}"
    controls |= {"step": step, "steps": config.steps, "example": example, "examples": examples}
    controls |= {"of": of, "off": len(set(config.off))}

    snapshot = await live.snapshot_at(step, PLAYBACK)
    if snapshot.diverged:
        raise Refusal(f"this run diverged at step {snapshot.step:,}. Choose an earlier step")
    if snapshot.step < step:
        return Answer({"share": snapshot.step / step})
    return await live.inspect(_of_run, example, _choices(place, notes, of), snapshot=snapshot)


async def walk(request: Request) -> Answer[Walk | Worked]:
    """The worked problem; or a `share` while the run trains, or an `obstacle` that prevents it."""
    is_run = request.place.get("network") == "run"
    controls: dict[str, Any] = {"largest": LARGEST_WEIGHT, "mostEdits": MOST_EDITS}
    notes: list[str] = []
    try:
        reply = await (_run if is_run else _sheet)(request, controls, notes)
    except Refusal as error:
        reply = Answer({"obstacle": sentence(error)})
    return Answer(reply.header | {"controls": controls, "notes": notes}, reply.arrays)


def _pdf(sheet: int, answers: bool) -> bytes:
    from nn_core.by_hand import worksheet

    return worksheet.worksheet(sheet, answers)


async def worksheet(request: Request) -> Answer[File | Printed]:
    """The worksheet that the address names or, with `answers`, its answer key.

    It is a PDF, unless it is to be `printed` by the browser.
    """
    sheet = _own(request.place, [], "sheet", _SHEET, FIRST_SHEET)
    answers = _Asked(request).answers
    if _Asked(request).printed:
        page = await request.host.once(("page", sheet, answers), numbered_page, sheet, answers)
        return Answer({"page": page})
    pdf = await request.host.once(("worksheet", sheet, answers), _pdf, sheet, answers, lane=ERRANDS)
    return file_answer(f"{'answer-key' if answers else 'worksheet'}-{sheet}.pdf", pdf)
