"""The limits on the pen strokes that a drawing pad may send."""

from typing import Any

from nn_core.config.kinds import Number, Record, Several

SIDE, PEN, MOST_STROKES, MOST_POINTS = 400, 22, 40, 3000
# The limits of static/lib/pad.js.
PAD = {"side": SIDE, "pen": PEN, "mostStrokes": MOST_STROKES, "mostPoints": MOST_POINTS}


class Strokes:
    _PLACE = Number(0, SIDE, whole=True)
    _STROKE = Several(Record({"x": _PLACE, "y": _PLACE}), MOST_POINTS, least=1)

    def check(self, strokes: Any) -> list[Any]:
        if len(strokes) > MOST_STROKES or sum(map(len, strokes)) > MOST_POINTS:
            raise ValueError
        return [self._STROKE.check(stroke) for stroke in strokes]
