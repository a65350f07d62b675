"""The drawing pad's data: each digit found, and the chosen one's preprocessing and predictions.

The digits come from the address's `picture`, or its test `digit`, or the request's `strokes`.
"""

import base64
import struct
from dataclasses import asdict
from typing import Any, TypedDict

import numpy as np

from nn_core.arrays import IN_BROWSER, Array
from nn_core.config.kinds import Number, Record, Switch
from nn_core.handwriting.doubt import sighting
from nn_core.handwriting.drawing import drawn_digits, stroke_image
from nn_core.handwriting.imaging import resized
from nn_core.handwriting.normalising import Prepared, disturb, prepare_ink
from nn_core.handwriting.sketch import STROKE
from nn_core.live.address.forms.draw import draw_form
from nn_core.live.protocol import sentence
from nn_core.live.protocol.request import Answer, Parts, Request, part
from nn_core.live.running.strokes import PAD, PEN, SIDE, Strokes
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal

from .found import WHOLE, Picture, described
from .readers import OWN, SHIPPED, TEST_DIGITS, Opinion, Reader, Reading, mnist, opinion, readers

MOST_SHIFT, MOST_TURN = 8, 180
# The options of static/draw/draw.js.
LIMITS: dict[str, Any] = {
    "pad": PAD,
    "mostShift": MOST_SHIFT,
    "mostTurn": MOST_TURN,
    "wholeCrop": WHOLE,
    "testDigits": TEST_DIGITS,
    "networks": list(SHIPPED.values()),
}

_THUMBNAIL = 140
_GONE = (
    "the server does not have your picture. A link never holds one, and it is deleted when the "
    "server restarts or you are away for about ten minutes. Upload it again, or press Clear"
)
_NO_PICTURES = "this link's picture needs the full app. Press Clear to draw"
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
    small = resized(stage, min(_THUMBNAIL / max(stage.shape), 1))
    return (small * (255 / max(small.max(), 1))).astype(np.uint8)  # or fine lines would fade


def _bitmap(greys: Array) -> str:
    """A 28×28 image as a data URL. A BMP file is a header, and then three bytes for each pixel."""
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + 3 * greys.size, 54, 40, 28, 28, 1, 24)
    content = header + greys[::-1].repeat(3).tobytes()  # the bottom row comes first
    return "data:image/bmp;base64," + base64.b64encode(content).decode()


def _picked(source: Source, pick: int) -> tuple[Pad, Prepared | None, Array | None]:
    """The digits found, the chosen one with default preprocessing (if done yet), and its ink."""
    if isinstance(source, int):
        data = mnist()
        pixels = data.x_test[source : source + 1].reshape(28, 28)
        known: Pad = {"original": _bitmap(255 - pixels), "truth": data.y_test[source]}
        return known, None, pixels / pixels.max()
    if isinstance(source, Picture):
        header: Pad = {"original": source.copy, "size": source.size}
        if source.problem:
            return header | {"problem": sentence(source.problem)}, None, None
        index = pick - 1 if pick <= len(source.found) else 0
        return header | {"found": source.found, "picked": index}, None, source.ink(index)
    if not source:
        return {}, None, None
    rows = drawn_digits(stroke_image(source, SIDE, PEN))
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
        if IN_BROWSER:
            return Picture(problem=_NO_PICTURES)
        from .own_picture import picture_of  # it needs Pillow

        try:
            return await picture_of(request.host, request.token, digest, choices["crop"])
        except Refusal as error:
            return Picture(problem=_GONE if isinstance(error, Gone) else str(error))
    return _Asked(request).strokes if row is None else row


async def page(request: Request) -> Answer[dict[str, Any]]:
    """The page's form, for the published site to draw."""
    return Answer(asdict(draw_form(request.place, LIMITS)))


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
