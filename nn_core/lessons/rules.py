"""Turns a lesson's values into a `Lesson`, whether they come from a file, a link or the form."""

import re
from collections.abc import Callable
from typing import Any, Protocol

from ..config import SETTINGS, Config
from ..config.controls import WITH_CONTROLS
from ..config.table_choice import TableChoice
from ..home import app_folder
from ..text import one_line
from . import numbers, plain, schema
from .content import PICTURES, Claim, Lesson
from .measures import MEASURES, Bounds
from .mistakes import MOST_TOLD, Mistakes
from .numbers import NumberQuestion
from .settings import CONTROL_LABELS, DEPTH, LABELS, by_id, id_of, read_config

CARDS = app_folder() / "static" / "lessons" / "cards"
TERM = re.compile(r":term\[([^]]*)\](?:\(([^()]+)\))?")
_LAYER_TABS = ("gradients", "outputs", "weights", "activation", "example")
_DATA = ("run.settings.dataset", "run.settings.preset")  # what most other rules depend on


class Wording(Protocol):
    """Turns texts into safe HTML, as markup.py and plain.py do."""

    def phrase(self, text: str) -> str: ...
    def paragraphs(self, text: str) -> str: ...


def usable_controls(config: Config) -> list[str]:
    usable = [name for name in WITH_CONTROLS if SETTINGS[name].applies_to(config.dataset)]
    return usable + ["hand"] * (config.source.kind != "images")


def usable_tabs(config: Config, controls: list[str]) -> list[str]:
    tabs = ["network", "filters" if config.conv else "landscape", *_LAYER_TABS, "mistakes"]
    return tabs + ["hand"] * ("hand" in controls)


def _run(file: schema.File, mistakes: Mistakes) -> Config:
    settings = file.run.settings
    if file.table and not {"dataset", "preset"} & {id_of(key, LABELS) for key in settings}:
        settings = {"dataset": "table"} | settings
    config = read_config("run.settings", settings, None, mistakes)
    if config.dataset == "pictures":
        mistakes.add(_DATA[0], "cannot be pictures: a lesson has no file of them")
    elif config.dataset == "table" and not file.table:
        mistakes.add("table", "is missing: it names the file that the run trains on")
    elif config.dataset != "table" and file.table and mistakes.spare("table"):
        mistakes.add(_DATA[0], "must be table, since the lesson has one")
    return config


def _controls(run: schema.Running, config: Config, mistakes: Mistakes) -> tuple[list[str], bool]:
    """The settings that students can change, and whether the number of layers is among them."""
    named = [id_of(id_of(name, LABELS), CONTROL_LABELS) for name in run.controls]
    controls = list(dict.fromkeys("hidden" if name in DEPTH else name for name in named))
    usable = usable_controls(config)
    wrong = [one_line(name[:40]) for name in controls if name and name not in usable]
    if "" in controls and not mistakes.any_in("run.controls["):
        wrong.append("an empty name")
    if wrong and mistakes.spare(*_DATA):
        refused = " or ".join(wrong[:MOST_TOLD])
        mistakes.add("run.controls", f"can name only {', '.join(usable)}, and not {refused}")
    if run.depth and "hidden" not in controls and mistakes.spare("run.controls"):
        mistakes.add("run.depth", "needs hidden in run.controls")
    return controls, run.depth or "depth" in named


def _changed(
    place: str, settings: dict[str, Any], config: Config, controls: list[str], mistakes: Mistakes
) -> Config:
    """A run that a student can reach with the controls."""
    if not mistakes.spare(*_DATA):
        return config
    changed = read_config(place, settings, config, mistakes)
    if not set(changed.differences(config)) <= set(controls) and mistakes.spare("run.controls"):
        mistakes.add(place, "can change only the settings in run.controls")
    return changed


def _conditions(
    place: str, table: dict[str, schema.Ends], config: Config, mistakes: Mistakes
) -> dict[str, Bounds]:
    may_be_images = config.source.file or not mistakes.spare(*_DATA)
    labels = {n: m.label for n, m in MEASURES.items() if may_be_images or not m.mnist_only}
    if not table:
        mistakes.add(place, "needs at least one measure")
    of_regression = {name: MEASURES[name].for_regression().label for name in labels}
    table = by_id(place, table, labels, mistakes, of_regression)
    for name, ends in table.items():
        if MEASURES[name].is_share and (least := ends.at_least) > 1:
            problem = f"can be at most 1: for {least:g}%, write {least / 100:g}"
            mistakes.add(f"{place}.{name}.at_least", problem)
    return {name: Bounds(**vars(ends)) for name, ends in table.items()}


def _claim(
    place: str, claim: schema.Claimed, config: Config, text: str, mistakes: Mistakes
) -> Claim:
    is_whole = mistakes.spare(
        "intro", "predict.options", "run.text", "explain.text", "challenge.text"
    )
    if is_whole and TERM.sub(r"\1", claim.says) not in TERM.sub(r"\1", text):
        mistakes.add(f"{place}.says", "must repeat words of the lesson exactly")
    if mistakes.spare(*_DATA):
        config = read_config(f"{place}.settings", claim.settings, config, mistakes)
    expect = _conditions(f"{place}.expect", claim.expect, config, mistakes)
    count = Bounds(**vars(claim.count)) if claim.count else Bounds()
    return Claim(claim.says, config, expect, claim.seeds, count)


def _number(
    asked: schema.Number | None, config: Config, controls: list[str], mistakes: Mistakes
) -> NumberQuestion:
    if asked is None:
        return NumberQuestion()
    run = _changed("number.settings", asked.settings, config, controls, mistakes)
    settings = {name: run.text(name) for name in run.differences(config)}
    question = NumberQuestion(asked.ask, settings, list(map(float, asked.between)), asked.tolerance)
    if not mistakes.any_in("number", "run"):
        with mistakes.noting():
            return numbers.checked(question, run, controls)
    return question


def _looks(file: schema.File, config: Config, controls: list[str], mistakes: Mistakes) -> Any:
    run, tabs = file.run, usable_tabs(config, controls)
    if run.tab not in tabs and mistakes.spare(*_DATA, "run.controls"):
        mistakes.add("run.tab", f"can name only {', '.join(tabs)} in this lesson")
    pictures = PICTURES if config.source.file else PICTURES[:1]
    if file.picture not in pictures and mistakes.spare(*_DATA):
        mistakes.add("picture", f"can name only {', '.join(pictures)} with this data set")
    if file.card and file.card not in (cards := sorted(p.stem for p in CARDS.glob("*.json"))):
        mistakes.add("card", f"can name only {', '.join(cards)}")
    return ({"tab": run.tab} if run.tab != tabs[0] else {}) | ({"race": "1"} if run.race else {})


def _table_choice(table: schema.OwnTable | None) -> TableChoice:
    chosen = vars(table) | {"column": table.columns} if table else {}
    return TableChoice().updated({k: v if isinstance(v, list) else [v] for k, v in chosen.items()})


def read(name: str, values: dict[str, Any], marked: Wording, mistakes: Mistakes) -> Lesson:
    """As much of a lesson as can be read. `marked` reads its texts, unless it calls them plain."""
    file = schema.read_as(schema.File, values, mistakes)
    predict, run, challenge = file.predict, file.run, file.challenge
    wording = plain if file.plain else marked

    def shown(form: Callable[[str], str], text: str) -> str:
        with mistakes.noting():
            return form(text)
        return ""

    config = _run(file, mistakes)
    controls, offers_depth = _controls(run, config, mistakes)
    texts = {
        "intro": file.intro,
        "watch": run.text,
        "explain": file.explain.text,
        "challenge": challenge.text,
        "hint": challenge.hint,
    }
    everything = " ".join(" ".join([*texts.values(), *predict.options]).split())
    claims = enumerate(file.claims, 1)
    return Lesson(
        name=name,
        title=one_line(file.title),
        picture=file.picture,
        unit=one_line(file.unit).strip(),
        summary=shown(wording.phrase, file.summary or predict.question),
        card=file.card,
        is_included=False,
        is_paused=run.paused,
        offers_depth=offers_depth,
        looks=_looks(file, config, controls, mistakes),
        question=shown(wording.phrase, predict.question),
        options=[shown(wording.phrase, option) for option in predict.options],
        answer=predict.answer,
        config=config,
        table=_table_choice(file.table),
        controls=controls,
        goal=_conditions("challenge.goal", challenge.goal, config, mistakes),
        solution=_changed("challenge.solution", challenge.solution, config, controls, mistakes),
        number=_number(file.number, config, controls, mistakes),
        claims=[_claim(f"claims[{at}]", one, config, everything, mistakes) for at, one in claims],
        **{part: shown(wording.paragraphs, text) for part, text in texts.items()},
    )
