"""The drawing pad's data: each digit found, and the chosen one's preprocessing and predictions.

The digits come from the address's `picture`, or its test `digit`, or the request's `strokes`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from PIL import Image

from nn_core.arrays import Array
from nn_core.config.kinds import Number, Record, Switch
from nn_core.handwriting.pictures import draw_strokes
from nn_core.handwriting.sketch import STROKE
from nn_core.live.protocol import sentence
from nn_core.live.protocol.request import Answer, Parts, Request, part
from nn_core.live.running.strokes import PAD, PEN, SIDE, Strokes
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal

from .own_picture import WHOLE, Picture, described, picture_of, small_copy
from .readers import OWN, TEST_DIGITS, Opinion, Reader, Reading, mnist, opinion, readers

if TYPE_CHECKING:
    from nn_core.handwriting.normalising import Prepared

MOST_SHIFT, MOST_TURN = 8, 180
# The options of static/draw/draw.js.
LIMITS: dict[str, Any] = {
    "pad": PAD,
    "mostShift": MOST_SHIFT,
    "mostTurn": MOST_TURN,
    "wholeCrop": WHOLE,
    "testDigits": TEST_DIGITS,
}

_THUMBNAIL = 140
_GONE = (
    "the server does not have your picture. A link never holds one, and it is deleted when the "
    "server restarts or you are away for about ten minutes. Upload it again, or press Clear"
)
_SHIFT = Number(-MOST_SHIFT, MOST_SHIFT, whole=True)
# The address's parameters, each with its kind and its default.
_STEPS = dict.fromkeys(("even", "resize", "centre"), (Switch(), True))
_CHANGES = {
    "right": (_SHIFT, 0),
    "down": (_SHIFT, 0),
    "turn": (Number(-MOST_TURN, MOST_TURN, whole=True), 0),
    "invert": (Switch(), False),
}
_EDGES = Record(dict.fromkeys(("left", "top", "right", "bottom"), Number(0, WHOLE, whole=True)))
_CHOICES = {
    "digit": (Number(0, TEST_DIGITS - 1, whole=True), None),
    "crop": (_EDGES, None),
    "pick": (Number(1, 999, whole=True), 1),
    **_STEPS,
    **_CHANGES,
}

Source = Picture | int | list[Any]  # or a test digit's row, or strokes


class _Asked(Parts):
    strokes: list[Any] = part(Strokes(), [])


class Pad(TypedDict, total=False):
    original: str  # a data URL
    size: tuple[int, int]
    truth: int
    problem: str
    found: list[dict[str, Any]]
    picked: int
    stages: dict[str, Any]
    choices: dict[str, Any]
    notes: list[str]
    readings: list[Reading]


def _thumbnail(stage: Array) -> Array:
    image = Image.fromarray(stage)
    image.thumbnail((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BOX)
    small = np.asarray(image)
    return (small * (255 / max(small.max(), 1))).astype(np.uint8)  # or fine lines would fade


def _picked(source: Source, pick: int) -> tuple[Pad, Prepared | None, Array | None]:
    """The digits found, the chosen one with default preprocessing (if done yet), and its ink."""
    from nn_core.handwriting.doubt import sighting
    from nn_core.handwriting.finding import drawn_digits
    from nn_core.handwriting.ink import find_ink
    from nn_core.handwriting.normalising import prepare_ink

    if isinstance(source, int):
        image = Image.fromarray(255 - mnist().x_test[source].reshape(28, 28))
        return (
            {"original": small_copy(image), "truth": mnist().y_test[source]},
            None,
            find_ink(image),
        )
    if isinstance(source, Picture):
        header: Pad = {"original": source.copy, "size": source.size}
        if source.problem:
            return header | {"problem": sentence(source.problem)}, None, None
        index = pick - 1 if pick <= len(source.found) else 0
        return header | {"found": source.found, "picked": index}, None, source.ink(index)
    if not source:
        return {}, None, None
    rows = drawn_digits(draw_strokes(source, SIDE, PEN))
    pieces = [(piece, number) for number, row in enumerate(rows) for piece in row]
    index = pick - 1 if pick <= len(pieces) else 0
    ink = pieces[index][0].within((0, 0, SIDE, SIDE))
    digits = [
        prepare_ink(ink if at == index else piece.ink) for at, (piece, _) in enumerate(pieces)
    ]
    found = [
        described(sighting(piece, digit, row))
        for (piece, row), digit in zip(pieces, digits, strict=True)
    ]
    return {"size": (SIDE, SIDE), "found": found, "picked": index}, digits[index], ink


def _stages(source: Source, choices: dict[str, Any]) -> Answer[Pad]:
    from nn_core.handwriting.normalising import disturb, prepare_ink

    header, prepared, ink = _picked(source, choices["pick"])
    if ink is None:
        return Answer(header)
    steps = {name: choices[name] for name in _STEPS}
    if not prepared or not all(steps.values()):
        prepared = prepare_ink(ink, **steps)
    arrays = {name: _thumbnail(getattr(prepared, name)) for name in ("ink", "cropped", "evened")}
    arrays |= {"fitted": prepared.fitted, "centred": prepared.pixels}
    arrays["input"] = disturb(prepared.pixels, **{name: choices[name] for name in _CHANGES})
    header["stages"] = {
        "shapes": {name: array.shape for name, array in arrays.items()},
        "picture": prepared.ink.shape,
        "crop": prepared.cropped.shape,
        "stroke": prepared.stroke,
        "usualStroke": STROKE,
    }
    return Answer(header, arrays)


def _look(
    source: Source, choices: dict[str, Any], shipped: list[Reader]
) -> tuple[Answer[Pad], list[Opinion]]:
    reply = _stages(source, choices)
    return reply, [opinion(reader, reply.arrays.get("input")) for reader in shipped]


async def _source(request: Request, choices: dict[str, Any]) -> Source:
    row = choices["digit"]
    if digest := request.place.get("picture"):
        try:
            return await picture_of(request.host, request.token, digest, choices["crop"])
        except Refusal as error:
            return Picture(problem=_GONE if isinstance(error, Gone) else str(error))
    return _Asked(request).strokes if row is None else row


async def pad(request: Request) -> Answer[Pad]:
    """Every network's prediction for the chosen digit. It trains nothing: see `readers.train`."""
    choices, notes = request.place.choices(_CHOICES)
    source, run = await _source(request, choices), request.host.scheduler.run
    first, *others = everyone = await readers(request)
    reply, opinions = await run(_look, source, choices, others if first.id == OWN else everyone)
    if first.id == OWN:
        opinions.insert(0, await run(opinion, first, reply.arrays.get("input"), lane=first.lane))
    reply.header.update(Pad(choices=choices, notes=notes, readings=[each for each, _ in opinions]))
    reply.arrays["evidence"] = np.stack([evidence for _, evidence in opinions])
    return reply
