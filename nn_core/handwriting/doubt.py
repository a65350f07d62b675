"""Says when not to trust a prediction: a network names a digit even for a scribble."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..model import Model
from ..runs.scoring import probabilities
from .normalising import Prepared, disturb, prepare_ink
from .pieces import Piece
from .shipped import FILES, shipped_model, touching_model

_NUDGES = ((0, 0, 0), (1, 0, 10), (-1, 1, -10))  # right, down, and degrees
_AGREEMENT = 0.65
_SURE_OF_TWO = 0.9
_MOST_INK = 175  # pixels, once the strokes are evened


@dataclass(frozen=True, eq=False)
class Sighting:
    """A mark found in a picture, with the pretrained networks' prediction and any doubt of it."""

    piece: Piece
    row: int
    pixels: Array  # (28, 28)
    answer: int
    doubt: str  # empty if it is clear
    is_hopeless: bool  # the doubt is whether it is a digit at all, rather than which


def sightings(rows: list[list[Piece]]) -> list[Sighting]:
    """Each digit of a picture, in reading order. If many marks are doubtful, all are doubted."""
    seen = [
        sighting(piece, prepare_ink(piece.ink), number)
        for number, row in enumerate(rows)
        for piece in row
    ]
    if sum(bool(each.doubt) for each in seen) > max(2, 0.4 * len(seen)):
        doubt = "many marks here are not digits, so crop it closer"
        return [replace(each, doubt=doubt, is_hopeless=True) for each in seen]
    return seen


def sighting(piece: Piece, digit: Prepared, row: int = 0) -> Sighting:
    """Predict one digit. It is clear if its shape is plausible and nudged copies predict alike."""
    views = [disturb(digit.pixels, right=x, down=y, turn=turn).ravel() for x, y, turn in _NUDGES]
    odds = np.stack([probabilities(model.scores(np.stack(views))) for model in _judges()])
    answer, shares = int(odds[-1, 0].argmax()), odds.mean(axis=(0, 1))
    doubt = fault = _fault(digit)
    if not fault and looks_like_two(digit.pixels):
        doubt = "it looks like two digits that touch, so write them apart"
    elif not fault and shares[answer] < _AGREEMENT:
        first, second = np.argsort(-shares)[:2]
        doubt = f"it could be {first}, {second} or no digit"
    return Sighting(piece, row, digit.pixels, answer, doubt, bool(fault))


def looks_like_two(pixels: Array) -> bool:
    """Whether two digits touch. A separate network decides, as MNIST has only single digits."""
    _, two = probabilities(touching_model().scores(pixels.reshape(1, -1)))[0]
    return bool(two > _SURE_OF_TWO)


def _judges() -> list[Model]:
    """The pretrained networks that have hidden layers, with the most accurate last."""
    return [model for model in map(shipped_model, FILES) if model.config.hidden]


def _fault(digit: Prepared) -> str:
    """Why this shape cannot be a digit, or "" if it can."""
    height, width = digit.cropped.shape
    if width > 1.8 * height:
        return "it is too wide for one digit"
    if digit.stroke > 8:
        return "it is a blot, with no strokes"
    if digit.pixels.sum() / 255 > _MOST_INK:
        return "it has too many strokes for one digit"
    return ""
