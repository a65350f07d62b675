"""The Python side of the drawing pad: it prepares the digit, and asks each network."""

import base64
import io
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st
from PIL import Image

from nn_core.arrays import Array
from nn_core.config.kinds import Choice, Number, Record, Several, Switch
from nn_core.handwriting.normalising import STROKE, Prepared, disturb, prepare
from nn_core.handwriting.pictures import draw_strokes, read_picture

from .component import mount
from .draw_networks import Reader, reading_message, test_digits

PAD = {"side": 400, "pen": 22, "mostStrokes": 40, "mostPoints": 3000}
MOST_SHIFT, MOST_TURN = 8, 180
_THUMBNAIL = 140

_PLACE = Number(0, PAD["side"], whole=True)
_STROKE = Several(Record({"x": _PLACE, "y": _PLACE}), PAD["mostPoints"], least=1)
_SHIFT = Number(-MOST_SHIFT, MOST_SHIFT, whole=True)

# What the browser may choose: each with its kind, and the value that it starts at.
_CHOICES: dict[str, tuple[Choice | Number | Switch, Any]] = {
    "source": (Choice({"pad": "Pad", "picture": "Picture", "test": "Test digit"}), "pad"),
    "row": (Number(0, 9999, whole=True), 0),
    "even": (Switch(), True),
    "resize": (Switch(), True),
    "centre": (Switch(), True),
    "right": (_SHIFT, 0),
    "down": (_SHIFT, 0),
    "turn": (Number(-MOST_TURN, MOST_TURN, whole=True), 0),
    "invert": (Switch(), False),
}


def _checked(state: Any) -> dict[str, Any]:
    strokes = state["strokes"]
    if len(strokes) > PAD["mostStrokes"] or sum(map(len, strokes)) > PAD["mostPoints"]:
        raise ValueError
    choices = {name: kind.check(state[name]) for name, (kind, _) in _CHOICES.items()}
    return choices | {"strokes": [_STROKE.check(stroke) for stroke in strokes]}


def _first_state() -> dict[str, Any]:
    return {name: value for name, (_, value) in _CHOICES.items()} | {"strokes": []}


@dataclass
class Desk:
    """One visitor's digit, and what they have asked to have done to it."""

    state: dict[str, Any] = field(default_factory=_first_state)
    ticket: int = 0  # of the last request heard
    picture: Image.Image | None = None
    refusal: str = ""  # why the last file gave no picture
    _kept: tuple[Any, Prepared] | None = None

    def hear(self, request: Any) -> None:
        """Take the browser's state if all of it is valid. The reply tells it what stands."""
        with suppress(ValueError, TypeError, KeyError):
            self.ticket = Number(0, 2**31, whole=True).check(request["ticket"])
            self.state = _checked(request["state"])

    def give(self, content: bytes | None) -> None:
        """Show a file's picture in place of the pad; None takes it away."""
        self.picture, self.refusal, self._kept = None, "", None
        if content is not None:
            self.state |= {"source": "picture"}
            try:
                self.picture = read_picture(io.BytesIO(content))
            except ValueError as error:
                self.refusal = str(error)
        elif self.state["source"] == "picture":
            self.state |= {"source": "pad"}

    def original(self) -> Image.Image | None:
        match self.state:
            case {"source": "picture"}:
                return self.picture
            case {"source": "test", "row": row}:
                return Image.fromarray(255 - test_digits().x_test[row].reshape(28, 28))
            case {"strokes": strokes} if strokes:
                return draw_strokes(strokes, PAD["side"], PAD["pen"])
        return None

    def prepared(self) -> Prepared | None:
        """The stages, kept while only the shift, turn and inversion change."""
        switches = {name: self.state[name] for name in ("even", "resize", "centre")}
        key = [self.state["source"], self.state["row"], self.state["strokes"], switches]
        if self._kept is None or self._kept[0] != key:
            original = self.original()
            if original is None:
                return None
            self._kept = key, prepare(original, **switches)
        return self._kept[1]


def desk() -> Desk:
    return st.session_state.setdefault("draw-desk", Desk())


def _image_link(image: Image.Image) -> str:
    image = image.copy()
    image.thumbnail((PAD["side"], PAD["side"]))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=100 if max(image.size) < 100 else 75)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def _thumbnail(stage: Array) -> Array:
    image = Image.fromarray(stage)
    image.thumbnail((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BOX)
    small = np.asarray(image)
    return (small * (255 / max(small.max(), 1))).astype(np.uint8)  # or fine lines would fade


def message(desk: Desk, readers: list[Reader]) -> tuple[dict[str, Any], dict[str, Array]]:
    """All that static/draw.js shows."""
    state = desk.state
    header: dict[str, Any] = {"ticket": desk.ticket, "state": state, "pad": PAD}
    header |= {"mostShift": MOST_SHIFT, "mostTurn": MOST_TURN, "readings": []}
    if state["source"] != "pad" and (original := desk.original()):
        header["original"] = _image_link(original)
    if state["source"] == "test":
        header["truth"] = test_digits().y_test[state["row"]]

    problem, prepared = desk.refusal if state["source"] == "picture" else "", None
    try:
        prepared = desk.prepared()
    except ValueError as error:
        problem = str(error)
    header["problem"] = problem and f"{problem[0].upper()}{problem[1:]}."

    arrays, pixels = {}, None
    if prepared:
        changes = {name: state[name] for name in ("right", "down", "turn", "invert")}
        pixels = disturb(prepared.pixels, **changes)
        arrays = {
            "ink": _thumbnail(prepared.ink),
            "cropped": _thumbnail(prepared.cropped),
            "evened": _thumbnail(prepared.evened),
            "fitted": prepared.fitted,
            "centred": prepared.pixels,
            "input": pixels,
        }
        header["stages"] = {
            "shapes": {name: array.shape for name, array in arrays.items()},
            "picture": prepared.ink.shape,
            "crop": prepared.cropped.shape,
            "stroke": prepared.stroke,
            "usualStroke": STROKE,
        }
    for index, reader in enumerate(readers):
        reading, arrays[f"evidence{index}"] = reading_message(reader, pixels)
        header["readings"].append(reading)
    return header, arrays


def take_picture(key: str) -> None:
    """The callback of the uploader or camera with that key."""
    file = st.session_state[key]
    desk().give(file.getvalue() if file else None)


@st.fragment
def pad_view(readers: list[Reader]) -> None:
    mount("draw", *message(desk(), readers), key="draw", change=desk().hear)
