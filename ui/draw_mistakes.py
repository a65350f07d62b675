"""The Python side of the mistakes view: a network's answers to all 10,000 test digits."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nn_core import Network
from nn_core.arrays import Array
from nn_core.config.kinds import Number, Several
from nn_core.handwriting.answers import Marks, mark

from .component import mount
from .draw_networks import Reader, reading_message, test_digits

PAGE = 30  # digits shown at a time

_CHOICES: dict[str, Number | Several] = {
    "reader": Number(0, 2, whole=True),
    "cell": Several(Number(0, 9, whole=True), 2),  # (true digit, answer), or none for all mistakes
    "place": Number(0, 9999, whole=True),  # of the digit explained, among those of the cell
}


@dataclass
class Review:
    """Which digits one visitor is looking at."""

    state: dict[str, Any] = field(default_factory=lambda: {"reader": 0, "cell": (), "place": 0})
    ticket: int = 0  # of the last request heard
    _kept: tuple[Network, Marks] | None = None

    def hear(self, request: Any) -> None:
        """Take the browser's state if all of it is valid. The reply tells it what stands."""
        with suppress(ValueError, TypeError, KeyError):
            self.ticket = Number(0, 2**31, whole=True).check(request["ticket"])
            state = {name: kind.check(request["state"][name]) for name, kind in _CHOICES.items()}
            if len(state["cell"]) != 1:
                self.state = state

    def marks(self, reader: Reader) -> Marks:
        if self._kept is None or self._kept[0] is not reader.model.network:
            data = test_digits()
            self._kept = reader.model.network, mark(reader.model, data.x_test, data.y_test)
        return self._kept[1]


def message(review: Review, readers: list[Reader]) -> tuple[dict[str, Any], dict[str, Array]]:
    """All that static/draw-mistakes.js shows. ValueError if the network gives no answers."""
    state = review.state
    state["reader"] = min(state["reader"], len(readers) - 1)
    reader = readers[state["reader"]]
    marks = review.marks(reader)
    rows = marks.surest_first(state["cell"])
    place = state["place"] = min(state["place"], max(len(rows) - 1, 0))
    first = place - place % PAGE
    shown, pixels = rows[first : first + PAGE], test_digits().x_test
    reading, evidence = reading_message(reader, pixels[rows[place]] if len(rows) else None)
    header = {
        "ticket": review.ticket,
        "state": state,
        "names": [each.name for each in readers],
        "matrix": marks.matrix,
        "total": len(rows),
        "first": first,
        "page": PAGE,
        "digits": [
            {
                "row": row,
                "truth": marks.truths[row],
                "answer": marks.answers[row],
                "confidence": marks.confidence[row],
            }
            for row in shown
        ],
        "reading": reading,
    }
    return header, {"digits": pixels[shown], "evidence": evidence}


@st.fragment
def mistakes_view(readers: list[Reader]) -> None:
    review: Review = st.session_state.setdefault("draw-review", Review())
    try:
        header, arrays = message(review, readers)
    except ValueError as error:
        st.error(f"No answers: {error}.")
    else:
        mount("draw-mistakes", header, arrays, key="draw-mistakes", change=review.hear)
