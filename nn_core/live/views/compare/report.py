"""What a report says of the pinned runs, and of the test score of the one that the student chose.

The browser adds the figures and the student's own words, which never come here.
"""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np

from nn_core.arrays import Array
from nn_core.config import DATA_SETTINGS
from nn_core.config.controls import significant
from nn_core.live.address.place import query, read_place
from nn_core.live.address.recipe import Recipe
from nn_core.live.protocol.request import Parts, Request, Text, part
from nn_core.runs import Run
from nn_core.runs.scoring import class_scores, confusion, scores_for
from nn_core.tables.wording import counted

from .report_tables import Entry, Row, data_rows, score_rows, setting_rows

MOST_REVEALED = 30  # static/compare/report/draft.js keeps as many
# These settings change how the examples are given to a network, and not which ones score it.
_PRESENTATION = ("features", "scaled", "pixels", "colour", "distortion", "styles")


class _Links:
    def check(self, value: Any) -> list[str]:
        if not isinstance(value, list):
            raise ValueError
        return [Text().check(link) for link in value[-MOST_REVEALED:]]


class _Asked(Parts):
    final: str = part(Text(), "")  # the link of the chosen run
    revealed: Sequence[str] = part(_Links(), ())  # the runs whose test scores this page has shown


class Report(TypedDict):
    advice: list[str]  # on choosing among these runs
    isSealed: bool  # whether the final run's test score has yet to be revealed
    needs: str  # what the student must do before there can be a file
    final: str  # its letter
    headline: str
    verdict: list[str]  # what the test score is, and how far it can be trusted
    scores: list[Row]
    data: list[Row]
    settings: list[Row]
    curves: list[list[list[float]]]  # for each run, its steps with the training and judged scores


class _Tested(NamedTuple):
    sentence: str  # what puts the score in proportion
    arrays: dict[str, Array]


@np.errstate(all="ignore")
def _test(run: Run) -> _Tested:
    """Look closer at a run's answers on the test set, in a worker."""
    data = run.data
    scores = scores_for(run.network, data, data.x_test)
    if not data.classes:
        error = float(np.abs(scores[:, 0] - data.y_test).mean()) * data.target_spread
        size = f"The mean absolute error is {significant(error, 3)}, in the target's units."
        return _Tested(f"{size} Always predicting the test set's mean has an R² of 0.", {})
    counts = confusion(data.y_test, class_scores(scores).argmax(axis=1), len(data.classes))
    chance = (data.y_test == np.bincount(data.y_train).argmax()).mean()
    sentence = (
        f"It got {counts.trace():,} of {counts.sum():,} right. Always choosing the commonest class "
        f"of the training set would score {chance:.1%}."
    )
    return _Tested(sentence, {"confusion": counts.astype(np.int32)})


def _source(recipe: Recipe) -> Hashable:
    return recipe.config.dataset, recipe.table.digest


def _examples(entry: Entry) -> Hashable:
    """A key that is equal for runs with the same data, target and split."""
    config, scene = entry.recipe.config, entry.live.scene[0]
    split = [getattr(config, name) for name in DATA_SETTINGS if name not in _PRESENTATION]
    return _source(entry.recipe), scene["target"][0], *scene["classes"], *scene["rows"], *split


def _named(entries: Sequence[Entry]) -> str:
    """Such as "run A", or "runs A, B and D"."""
    *others, last = (entry.letter for entry in entries)
    return f"runs {', '.join(others)} and {last}" if others else f"run {last}"


def _incomparable(entries: Sequence[Entry]) -> list[str]:
    if len({_examples(entry) for entry in entries}) < 2:
        return []
    return ["These runs do not all use the same data and split, so compare their scores with care."]


def _advice(sound: Sequence[Entry]) -> list[str]:
    if not sound:
        return [
            "Every pinned run diverged, so none has a test score. Try a lower learning rate on the "
            "Train page."
        ]
    advice = []
    if unvalidated := [entry for entry in sound if not entry.has_validation]:
        advice.append(
            f"There is no validation set in {_named(unvalidated)}, so the score shown is the test "
            "score, and the report will say so. To keep the test set unseen, set a Validation "
            "share in the Train page's Data menu, and pin those runs instead."
        )
    return advice + _incomparable(sound)


def _choice(final: Entry, sound: Sequence[Entry]) -> str:
    """How the final run stands among the others that were scored on the same examples."""
    if not final.has_validation:
        return (
            "This run has no validation set, so its test score was on view while its settings were "
            "chosen. If that guided the choice, the score is likely to be too high."
        )
    rivals = [entry for entry in sound if _examples(entry) == _examples(final)]
    best, own = max(rivals, key=lambda entry: entry.score("validation")), final.score("validation")
    if math.isnan(own):
        return f"Its validation {final.measure} cannot be measured on these examples."
    said = f"Its validation {final.measure} is {final.text(own)}"
    if len(rivals) == 1:
        return f"{said}."
    if best.score("validation") > own:
        higher = best.text(best.score("validation"))
        return f"{said}. Run {best.letter}'s is higher, at {higher}."
    is_tied = sum(entry.score("validation") == own for entry in rivals) > 1
    return f"{said}, the {'joint ' * is_tied}best of {_named(rivals)}."


def _exposure(final: Entry, sound: Sequence[Entry], revealed: set[Recipe]) -> str:
    """Which other test scores on the same data the student has been shown here."""
    seen = revealed | {entry.live.recipe for entry in sound if not entry.has_validation}
    others = sum(_source(each) == _source(final.recipe) for each in seen - {final.live.recipe})
    if not others:
        return (
            "In this browser, the Report page's Reveal button was used for no other run on this "
            "data. Glassnet does not record test scores that were seen in other ways."
        )
    count = "at least " * (len(revealed) >= MOST_REVEALED) + counted(others, "other run")
    return (
        f"In this browser, the Report page also showed the test score of {count} on this data. "
        "If that guided the choice, the final run's score is likely to be too high."
    )


async def _verdict(
    final: Entry, sound: Sequence[Entry], revealed: set[Recipe]
) -> tuple[str, list[str], dict[str, Array]]:
    """A headline with the final run's test score, the sentences under it, and their figure."""
    score, start = final.score("test"), f"Run {final.letter} is the final run."
    if math.isnan(score):
        why = "its test set is empty, or has only one value of the target"
        return f"{start} It has no test score, because {why}.", [], {}
    tested, count = await final.live.inspect(_test), final.live.scene[0]["rows"][1]
    sentences = [
        f"The test set has {counted(count, 'example')}, which the network was not "
        f"trained on. {tested.sentence}",
        _choice(final, sound),
        _exposure(final, sound, revealed) if final.has_validation else "",
        final.live.own.data.doubt if final.live.own else "",
    ]
    headline = f"{start} Its test {final.measure} is {final.text(score)}."
    return headline, list(filter(None, sentences)), tested.arrays


def _curve(entry: Entry) -> list[list[float]]:
    history = entry.result.run.history
    judged = f"{entry.result.run.data.judged_on}_accuracy"
    return [[each.step, each.train_accuracy, getattr(each, judged)] for each in history]


async def report(request: Request, entries: Sequence[Entry]) -> tuple[Report, dict[str, Array]]:
    """The report on some finished runs. It has no hidden test score until one is `revealed`."""
    asked = _Asked(request)
    revealed = {read_place(link).recipe for link in asked.revealed}
    sound = [entry for entry in entries if not entry.has_diverged]
    named = (each for each in sound if query(each.live.recipe.parameters()) == asked.final)
    final = next(named, None)
    is_sealed = bool(final and final.has_validation and final.live.recipe not in revealed)
    needs, headline, verdict, arrays = "", "", list[str](), dict[str, Array]()
    if not sound:
        headline = "Every run diverged, so there is no final run and no test score."
    elif not final:
        needs = "Choose your final run first."
    elif is_sealed:
        needs = "Reveal your final run's test score first."
    else:
        headline, verdict, arrays = await _verdict(final, sound, revealed)
    header = Report(
        advice=_advice(sound),
        isSealed=is_sealed,
        needs=needs,
        final=final.letter if final else "",
        headline=headline,
        verdict=verdict + _incomparable(sound) if headline else [],
        scores=score_rows(entries, None if is_sealed else final),
        data=data_rows(entries),
        settings=setting_rows(entries),
        curves=[_curve(entry) for entry in entries],
    )
    return header, arrays
