"""A report's tables: the scores, data and settings of the pinned runs, with a column for each."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from nn_core.config import SETTINGS
from nn_core.config.controls import listed
from nn_core.live.address.recipe import Recipe
from nn_core.live.address.visible_controls import has_control
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.run_summary import Fact, Portrait, facts

MOST_NAMES = 60  # of features or classes
_SOURCES = ("dataset", "table", "pictures", "target")
_OF_DATA = (*_SOURCES, "column")  # these facts are in the table of the data, and not the settings
_LISTS = ("added", "removed", "off", "hand", "changes")  # most runs have none of these
_NOTHING = Fact("", None, "–")


class Row(TypedDict):
    label: str
    cells: list[str]  # one for each run
    differs: bool


@dataclass(frozen=True)
class Entry:
    """One finished run of a report."""

    letter: str
    live: LiveRun
    result: Portrait

    @property
    def recipe(self) -> Recipe:
        """As it was trained: a table of values gets squared error, whatever its link says."""
        return self.live.recipe.with_config(self.result.run.config)

    @property
    def has_validation(self) -> bool:
        return self.result.run.data.judged_on == "validation"

    @property
    def has_diverged(self) -> bool:
        return self.result.run.diverged_at is not None

    @property
    def measure(self) -> str:
        return "accuracy" if self.result.run.data.classes else "R²"

    def score(self, part: str) -> float:
        """Its final score on the train, validation or test set, or NaN if it has none."""
        final = self.result.run.final
        return math.nan if self.has_diverged else getattr(final, f"{part}_accuracy")

    def text(self, score: float) -> str:
        if math.isnan(score):
            return "–"
        return f"{score:.1%}" if self.measure == "accuracy" else f"{score:.2f}".replace("-", "−")


def _rows(told: Sequence[dict[str, Fact]], first: Iterable[str] = ()) -> list[Row]:
    """A row for each fact that any run has. Values that differ but read alike get numbers."""
    rows, labels = [], {name: fact.label for each in told for name, fact in each.items()}
    for name in dict.fromkeys([*filter(labels.__contains__, first), *labels]):
        column, cells = [each.get(name, _NOTHING) for each in told], []
        for fact in column:
            alike = list(dict.fromkeys(other.value for other in column if other.text == fact.text))
            version = f" (version {alike.index(fact.value) + 1})" if len(alike) > 1 else ""
            cells.append(fact.text + version)
        rows.append(Row(label=labels[name], cells=cells, differs=len(set(cells)) > 1))
    return rows


def _plain(texts: dict[str, str]) -> dict[str, Fact]:
    return {label: Fact(label, text, text) for label, text in texts.items() if text}


def _counted(names: Sequence[str]) -> str:
    return listed(names, MOST_NAMES) + f" ({len(names):,} in all)" * (len(names) > 3)


def _data(entry: Entry) -> dict[str, Fact]:
    scene, own = entry.live.scene[0], entry.live.own
    known = facts(entry.recipe, own)
    made = own.data.preparation if own else None
    features = [column["name"] for column in made["features"]] if made else scene["inputs"]
    pixels = f"28×28 pixels, in {'colour' if entry.recipe.config.colour else 'grey'}"
    training, test, validation = (f"{n:,}" if n else "none" for n in scene["rows"])
    if "pictures" in known:  # without their classes, which have a row of their own
        known["pictures"] = known["pictures"]._replace(text=f"{sum(scene['rows']):,}")
    texts = {
        "Task": "Classification" if scene["classes"] else "Regression",
        "Classes": _counted(scene["classes"]),
        "Features": pixels if scene["kind"] == "images" else _counted(features),
        "Training examples": training,
        "Validation examples": validation,
        "Test examples": test,
    }
    return {name: known[name] for name in _SOURCES if name in known} | _plain(texts)


def _settings(entry: Entry) -> dict[str, Fact]:
    config = entry.recipe.config

    def matters(name: str, fact: Fact) -> bool:
        if name in _LISTS or not hasattr(config, name):
            return bool(fact.value) and name not in _OF_DATA
        return name == "loss" or (name not in _OF_DATA and has_control(config, name))

    known = facts(entry.recipe, entry.live.own)
    return {name: fact for name, fact in known.items() if matters(name, fact)}


def _scores(entry: Entry, is_final: bool) -> dict[str, str]:
    run, training = entry.result.run, entry.text(entry.score("train"))
    ending = f"Trained to step {run.snapshot.step:,}"
    if entry.has_diverged:
        ending = run.ending
    elif run.kept.step < run.snapshot.step:
        ending += f", and kept step {run.kept.step:,}"
    is_hidden = entry.has_validation and not is_final and not entry.has_diverged
    return {
        "Outcome": ending,
        "Training": f"about {training}" if entry.result.sampled and training != "–" else training,
        "Validation": entry.text(entry.score("validation")),
        "Test": "not shown" if is_hidden else entry.text(entry.score("test")),
    }


def score_rows(entries: Sequence[Entry], final: Entry | None) -> list[Row]:
    """Of the runs with a validation set, only the final one shows its test score."""
    measure = " or ".join(dict.fromkeys(entry.measure for entry in entries))
    rows = _rows([_plain(_scores(entry, entry is final)) for entry in entries])
    for row in rows[1:]:
        row["label"] += f" {measure}"
    return [row for row in rows if set(row["cells"]) != {"–"}]


def data_rows(entries: Sequence[Entry]) -> list[Row]:
    return _rows([_data(entry) for entry in entries], (*_SOURCES, "Task", "Classes"))


def setting_rows(entries: Sequence[Entry]) -> list[Row]:
    return _rows([_settings(entry) for entry in entries], SETTINGS)
