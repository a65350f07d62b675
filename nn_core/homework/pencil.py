"""The worksheet as questions to type answers to, and the slips that wrong answers show."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import NamedTuple

from ..by_hand.annotating import Board, board
from ..by_hand.problem import Problem, pencil_problem, value_of
from ..by_hand.stages import stages
from .assignment import Assignment, drawn

FIRST_OWN_SHEET = 10_000  # Step by step, which gives answers, stops short of this
CLOSE = 0.0051  # two decimals are enough
LONGEST_ANSWER = 20
UNKNOWN_SLIP = "an unrecognised mistake"

_WEIGHTS = ("0:0:0", "0:1:0", "0:-1:0", "0:0:1", "0:1:1", "0:-1:1", "1:0:0", "1:1:0", "1:-1:0")
# What hand-ins call each line of each stage, from the second stage on.
KEYS = (
    ("sum 1:0", "sum 1:1"),
    ("output 1:0", "output 1:1"),
    ("output 2:0",),
    ("loss",),
    ("slope 2:0",),
    tuple(f"gradient {weight}" for weight in _WEIGHTS[6:]),
    ("slope 1:0", "slope 1:1"),
    tuple(f"gradient {weight}" for weight in _WEIGHTS[:6]),
    tuple(f"after {weight}" for weight in _WEIGHTS),
)
COUNT = sum(map(len, KEYS))
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))(?:/([1-9]\d*))?")


def number_in(text: str) -> float | None:
    """Read a number as people write it: −1.5, -1,5 or -3/2."""
    found = _NUMBER.fullmatch(text.translate(str.maketrans("−–,", "--.", " ")).strip())
    return float(found[1]) / float(found[2] or 1) if found else None


def numbers_in(text: str) -> list[float]:
    """Each number that a figure copied from the screen may mean: 1,234 or 45% or 1.2e7."""
    digits, _, power = text.strip().removesuffix("%").lower().partition("e")
    exponent = number_in(power or "0")
    if exponent is None or abs(exponent) > 99:
        return []
    forms = (number_in(digits), number_in(re.sub(r",(?=\d{3}\b)", "", digits)))
    return [form * 10**exponent for form in dict.fromkeys(forms) if form is not None]


def _is_close(text: str, value: float) -> bool:
    typed = number_in(text)
    return typed is not None and abs(typed - value) <= CLOSE


class Question(NamedTuple):
    key: str
    stage: str
    answer: float
    slips: dict[str, float]  # what each would give

    def is_right(self, text: str) -> bool:
        return _is_close(text, self.answer)

    def slip(self, text: str) -> str:
        """What a wrong answer suggests. Students' numbers differ, but their slips do not."""
        fitting = (slip for slip, value in self.slips.items() if _is_close(text, value))
        return next(fitting, UNKNOWN_SLIP)


def _slips(problem: Problem, key: str, answer: float) -> dict[str, float]:
    network, slips = problem.network, {}
    match key.replace(":", " ").split():
        case ["sum", level, node] | ["output", "2" as level, node]:
            slips["left out the bias"] = answer - network.biases[int(level) - 1][0, int(node)]
        case ["output", _, node]:
            slips["did not apply ReLU"] = problem.sums(0)[int(node)]
        case ["slope", "1", node]:
            onward = problem.gradients.sums[1].item() * network.weights[1][int(node), 0]
            slips["went back through a ReLU that is off"] = onward
        case ["gradient", layer, _, node]:
            slips["left out the input"] = problem.gradients.sums[int(layer)][0, int(node)]
        case ["after", layer, source, node]:
            weight = int(layer), int(source), int(node)
            before, gradient = value_of(network, weight), value_of(problem.gradients, weight)
            slips["added the step"] = 2 * before - answer
            slips["left out the learning rate"] = before - gradient
    return slips | {"wrong sign": -answer, "twice the answer": 2 * answer, "half of it": answer / 2}


def own_sheet(assignment: Assignment, student: str) -> int:
    """It is odd, so that everyone meets a ReLU that is off."""
    return FIRST_OWN_SHEET + 2 * drawn(assignment, student, "worksheet") + 1


@lru_cache(maxsize=256)
def questions(sheet: int) -> tuple[Question, ...]:
    problem, found = pencil_problem(sheet), []
    for number, (keys, stage) in enumerate(zip(KEYS, stages(problem)[1:-1], strict=True), 2):
        for key, line in zip(keys, stage.lines, strict=True):
            answer = float(line.result.replace("−", "-"))
            title = f"{number}. {stage.title}"
            found.append(Question(key, title, answer, _slips(problem, key, answer)))
    return tuple(found)


class Attempt(Board):
    right: list[str]  # the keys of the answers that are right
    unread: list[str]  # and of those that are not numbers


def as_far_as(sheet: int, answers: Mapping[str, str]) -> Attempt:
    """The walkthrough's board, with no working, and no number but those answered rightly."""
    problem = pencil_problem(sheet)
    whole = board(problem, (0, 0, 0))
    right = {one.key for one in questions(sheet) if one.is_right(answers.get(one.key, ""))}

    def hiding(texts: dict[str, str], place: str, *given: str) -> dict[str, str]:
        return {k: v if k in given or f"{k} {place}" in right else "?" for k, v in texts.items()}

    nodes = [
        [
            hiding(node, f"{level}:{at}", "name", *["output"] * (level == 0))
            for at, node in enumerate(layer)
        ]
        for level, layer in enumerate(whole["nodes"])
    ]
    first, *later, _ = stages(problem)
    shown = [asdict(first)]
    for keys, stage in zip(KEYS, later, strict=True):
        pairs = zip(keys, stage.lines, strict=True)
        lines = [(name, "", result if key in right else "?") for key, (name, _, result) in pairs]
        shown.append(asdict(stage) | {"lines": lines, "keys": keys})
    assert whole["labels"]
    return {
        **whole,
        "stages": shown,
        "nodes": nodes,
        "labels": {name: hiding(texts, name, "value") for name, texts in whole["labels"].items()},
        "losses": [whole["losses"][0] if "loss" in right else "?", "?"],
        "chosen": {"weight": ()},
        "right": sorted(right),
        "unread": sorted(key for key, text in answers.items() if number_in(text) is None),
    }
