"""What a draft still lacks, in the words of the form. Each item names the step that mends it."""

import re
from typing import TypedDict

from nn_core.lessons.drafts import Values
from nn_core.lessons.mistakes import Mistakes

_ASKED = {  # by a pattern for the place of the mistake
    "predict.options": ("question", "Write at least two options, all different."),
    "predict.answer": ("question", "Mark the right option."),
    "challenge.goal": ("challenge", "Add a measure to the goal."),
    "challenge.goal.+": (
        "challenge",
        "Give each measure of the goal a number that a run can reach.",
    ),
    r"claims\[\d+\].says": (
        "out",
        "The lesson's file has claims: tests of sentences that they quote. You have changed some "
        "of those sentences. Put the words back, or press ✕ beside “Its claims” on this page.",
    ),
}
# What a file can hold and the form has no field for.
_UNSEEN = {
    "unit": "its unit",
    "summary": "its summary",
    "card": "its card",
    "picture": "the picture beside its question",
    "run.tab": "the tab that it opens on",
    "run.race": "the race of the optimizers",
    "run.paused": "its pause at step 0",
    "number": "its number question",
    "claims": "its claims",
}


class Item(TypedDict):
    step: str
    text: str


def _item(place: str, problem: str) -> Item:
    known = (asked for pattern, asked in _ASKED.items() if re.fullmatch(pattern, place))
    step, text = next(known, ("out", f"The field {place} {problem}."))
    return {"step": step, "text": text}


def to_do(values: Values, mistakes: Mistakes) -> list[Item]:
    """A file's mistakes; and the texts that are still empty, which a file is allowed."""
    predict = values["predict"]
    needed = [
        ("question", "Give the lesson a title.", values["title"]),
        ("question", "Write the question.", predict["question"]),
        *[
            ("question", "Fill in or remove the empty options.", each)
            for each in predict["options"]
        ],
        ("run", "Write the explanation.", values["explain"]["text"]),
        ("challenge", "Write the challenge.", values["challenge"]["text"]),
    ]
    items = [Item(step=step, text=text) for step, text, typed in needed if not typed.strip()]
    items += [_item(*mistake) for mistake in mistakes.problems.items()]
    order = ["question", "run", "challenge", "out"]
    return sorted({i["text"]: i for i in items}.values(), key=lambda i: order.index(i["step"]))


def unseen(values: Values) -> list[tuple[str, str]]:
    """The place of each such field that the draft has, and what it is."""
    held = {*values, *(f"run.{key}" for key in values["run"])}
    return [(place, words) for place, words in _UNSEEN.items() if place in held]
