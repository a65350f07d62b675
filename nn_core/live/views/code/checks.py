"""What is wrong with a student's code, and which pieces of the run on screen are theirs."""

from typing import Any, NotRequired, TypedDict

from nn_core.config import PARTS, Config
from nn_core.config.kinds import Number
from nn_core.exercises.dealt import Outputs, first_wrong
from nn_core.live.protocol import error_entry
from nn_core.live.protocol.request import SOURCE, Answer, Parts, Request, Text, part
from nn_core.own.checking import classes_in

_LABELS = {
    "activation": "Activation",
    "dense_forward": "Forward pass",
    "loss": "Loss",
    "dense_backward": "Backpropagation",
    "update": "Update",
    "optimizer": "Optimizer",
    "l2_penalty": "L2 penalty",
}
YOURS, BUILT_IN, UNUSED = "yours", "built in", "unused"


class _Asked(Parts):
    exercise: str = part(Text(300), "")
    source: str = part(SOURCE, "")
    seed: int | None = part(Number(0, 2**32, whole=True))  # if the exercise is homework


class Checked(TypedDict):
    passed: bool
    canTrain: bool
    checks: list[dict[str, Any]]
    error: dict[str, Any] | None
    outputs: NotRequired[Outputs]


class Pieces(TypedDict):
    pieces: list[dict[str, str]]
    says: str


async def check(request: Request) -> Answer[Checked]:
    asked = _Asked(request)
    classes = classes_in(request.place.config)
    verdict = request.student_code.check(asked.exercise, asked.source, classes)
    errors = [error_entry(c.error) | {"advice": c.advice} for c in verdict.checks if c.error]
    checks = [{"title": c.title, "ok": not c.text, "text": c.text} for c in verdict.checks]
    header: Checked = {
        "passed": verdict.passed,
        "canTrain": verdict.can_train,
        "checks": checks,
        "error": errors[0] if errors else None,
    }
    exercise = request.host.exercises().by_name.get(asked.exercise)
    if exercise and asked.seed is not None:
        header["outputs"] = request.student_code.outputs(exercise.name, asked.source, asked.seed)
        if verdict.passed:
            wrong = first_wrong(exercise, asked.seed, header["outputs"])
            text = wrong and f"With other numbers, this result is wrong. {wrong}."
            checks.append({"title": "Your homework's own numbers", "ok": not wrong, "text": text})
            header["passed"] = not wrong
    return Answer(header)


def _states(config: Config) -> dict[str, str]:
    own = set(config.own_pieces)
    own |= {kind for kind, parts in PARTS.items() if parts[getattr(config, kind)].own}
    is_needed = {
        "activation": config.widths,
        "optimizer": config.optimizer != "sgd",
        "l2_penalty": config.l2 or any(l2 for *_, l2 in config.changes),
    }
    return {
        piece: UNUSED if not is_needed.get(piece, True) else YOURS if piece in own else BUILT_IN
        for piece in _LABELS
    }


async def pieces(request: Request) -> Answer[Pieces]:
    config = request.place.config
    states = _states(config)
    yours, built_in = ([*states.values()].count(state) for state in (YOURS, BUILT_IN))
    if not yours:
        says = "This network is training on Glassnet's code, and none of yours."
    elif built_in or config.conv or config.dropouts or config.l1:
        count = f"{yours} functions" if yours > 1 else "one function"
        says = f"This network trains with {count} of yours. The rest is Glassnet's."
    else:
        says = "This network runs on your code alone. Glassnet only joins your functions together."
    listed = [{"label": _LABELS[piece], "state": state} for piece, state in states.items()]
    return Answer({"pieces": listed, "says": says})
