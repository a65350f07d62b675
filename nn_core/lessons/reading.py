"""Reads lesson files. Any mistake is reported by file and field."""

import math
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..config import SETTINGS, Config, ceilings
from ..config.controls import WITH_CONTROLS
from ..config.kinds import SettingError
from ..config.presets import preset
from ..home import app_folder
from ..refusal import Refusal
from . import markup, numbers, schema
from .content import PICTURES, Claim, Lesson
from .measures import MEASURES, Bounds
from .numbers import NumberQuestion

FOLDER = app_folder() / "lessons"
EXERCISE_SUFFIX = ".exercise.toml"  # such a file may be among a teacher's lessons
CARDS = app_folder() / "static" / "lessons" / "cards"
# These were shipped after teachers had begun to name lessons of their own, whose links come first.
_GIVING_WAY = ("1-neuron", "9-backpropagation", "10-initialization", "12-depth")
TERM = re.compile(r":term\[([^]]*)\](?:\([^()]+\))?")
_LAYER_TABS = ("gradients", "outputs", "weights", "activation", "example")


class LessonError(Refusal):
    pass


def config_from(place: str, settings: dict[str, Any], base: Config | None = None) -> Config:
    """Settings as TOML values or as a link's texts, on top of `base` if there is one."""
    try:
        schema.only(settings, SETTINGS if base else ("preset", *SETTINGS))
        values = {
            name: SETTINGS[name].parse(value) if isinstance(value, str) else value
            for name, value in settings.items()
            if name != "preset"
        }
        if base:
            return ceilings.check(base.replace(**values))
        dataset = SETTINGS["dataset"].check(values.get("dataset", "moons"))
        return ceilings.check(preset(str(settings.get("preset", dataset)), **values))
    except SettingError as error:
        raise SettingError(f"{place}.{error.setting}", error.args[1]) from None


def _conditions(place: str, table: dict[str, schema.Ends], config: Config) -> dict[str, Bounds]:
    on_images = bool(config.source.file)
    schema.only(
        table, [n for n, m in MEASURES.items() if on_images or not m.mnist_only], f"{place}."
    )
    if not table:
        raise SettingError(place, "needs at least one measure")
    for name, ends in table.items():
        if MEASURES[name].is_share and (least := ends.at_least) > 1:
            problem = f"can be at most 1: for {least:g}%, write {least / 100:g}"
            raise SettingError(f"{place}.{name}.at_least", problem)
    return {name: Bounds(**dict(ends)) for name, ends in table.items()}


def _claim(place: str, claim: schema.Claimed, config: Config, text: str) -> Claim:
    if TERM.sub(r"\1", claim.says) not in TERM.sub(r"\1", text):
        raise SettingError(f"{place}.says", "must repeat words of the lesson exactly")
    config = config_from(f"{place}.settings", claim.settings, config)
    expect = _conditions(f"{place}.expect", claim.expect, config)
    return Claim(claim.says, config, expect, claim.seeds, Bounds(**dict(claim.count or {})))


def _number(asked: schema.Number | None, config: Config, controls: list[str]) -> NumberQuestion:
    if asked is None:
        return NumberQuestion()
    run = config_from("number.settings", asked.settings, config)
    settings = {name: run.text(name) for name in run.differences(config)}
    if not set(settings) <= set(controls):
        raise SettingError("number.settings", "can change only the settings in run.controls")
    question = NumberQuestion(asked.ask, settings, asked.between, asked.tolerance)
    return numbers.checked(question, run, controls)


def _looks(run: schema.Running, config: Config) -> dict[str, str]:
    tabs = ["network", "filters" if config.conv else "landscape", *_LAYER_TABS, "mistakes"]
    tabs += ["hand"] * ("hand" in run.controls)
    if run.tab not in tabs:
        raise SettingError("run.tab", f"can name only {', '.join(tabs)} in this lesson")
    return ({"tab": run.tab} if run.tab != tabs[0] else {}) | ({"race": "1"} if run.race else {})


def _lesson(name: str, file: schema.File) -> Lesson:
    predict, run, challenge = file.predict, file.run, file.challenge
    config = config_from("run.settings", run.settings)
    if config.source.is_own:
        problem = f"cannot be {config.dataset}: a lesson has no file"
        raise SettingError("run.settings.dataset", problem)
    usable = [name for name in WITH_CONTROLS if SETTINGS[name].applies_to(config.dataset)]
    usable += ["hand"] * (config.source.kind != "images")
    if not set(run.controls) <= set(usable):
        raise SettingError("run.controls", f"can name only {', '.join(usable)}")
    if run.depth and "hidden" not in run.controls:
        raise SettingError("run.depth", "needs hidden in run.controls")
    solution = config_from("challenge.solution", challenge.solution, config)
    if not set(solution.differences(config)) <= set(run.controls):
        raise SettingError("challenge.solution", "can change only the settings in run.controls")
    pictures = PICTURES if config.source.file else PICTURES[:1]
    if file.picture not in pictures:
        raise SettingError("picture", f"can name only {', '.join(pictures)} with this data set")
    if file.card not in ("", *(cards := sorted(path.stem for path in CARDS.glob("*.json")))):
        raise SettingError("card", f"can name only {', '.join(cards)}")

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
        title=file.title,
        picture=file.picture,
        unit=file.unit.strip(),
        summary=markup.phrase(file.summary or predict.question),
        card=file.card,
        is_paused=run.paused,
        offers_depth=run.depth,
        looks=_looks(run, config),
        question=markup.phrase(predict.question),
        options=[markup.phrase(option) for option in predict.options],
        answer=predict.answer,
        config=config,
        controls=run.controls,
        goal=_conditions("challenge.goal", challenge.goal, config),
        solution=solution,
        number=_number(file.number, config, run.controls),
        claims=[_claim(f"claims[{at}]", claim, config, everything) for at, claim in claims],
        **{part: markup.paragraphs(text) for part, text in texts.items()},
    )


def numbered(path: Path) -> tuple[float, str]:
    """A file's place in the order, and its lesson's name."""
    number, _, rest = path.stem.partition("-")
    return (int(number), rest) if number.isdecimal() and rest else (math.inf, path.stem)


@contextmanager
def reading_toml(path: Path) -> Iterator[dict[str, Any]]:
    """A file's values. Whatever is found to be wrong with them is reported with its name."""
    try:
        yield tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise LessonError(f"{path.name}: save the file as UTF-8") from None
    except OSError as error:
        raise LessonError(f"{path.name}: {error.strerror}") from None
    except (SettingError, tomllib.TOMLDecodeError) as error:
        raise LessonError(f"{path.name}: {error}") from None


def read_lesson(path: Path) -> Lesson:
    """Read one lesson. Its name in links is the file's name, less `.toml` and any number."""
    with reading_toml(path) as values:
        return _lesson(numbered(path)[1], schema.checked(values))


def lesson_files(own: Path | None = None) -> list[Path]:
    folders = [FOLDER, *map(Path, filter(None, [own or os.environ.get("GLASSNET_LESSONS")]))]
    paths = [path for folder in folders for path in sorted(folder.glob("*.toml"), key=numbered)]
    return [path for path in paths if path.is_file() and not path.name.endswith(EXERCISE_SUFFIX)]


@lru_cache(maxsize=256)
def _as_last_saved(path: Path, modified: int) -> Lesson:
    return read_lesson(path)


def all_lessons(own: Path | None = None) -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, unit after unit, and what is wrong with each file left out."""
    lessons: dict[str, Lesson] = {}
    problems = []
    paths = lesson_files(own)
    names = [numbered(path)[1] for path in paths]
    for path in paths:
        try:
            lesson = _as_last_saved(path, path.stat().st_mtime_ns)
            if path.parent == FOLDER and path.stem in _GIVING_WAY and names.count(lesson.name) > 1:
                lesson = replace(lesson, name=f"glassnet-{lesson.name}")
            if lessons.setdefault(lesson.name, lesson) is not lesson:
                problems.append(f"{path.name}: another lesson is already called {lesson.name}")
        except LessonError as error:
            problems.append(str(error))
    units = list(dict.fromkeys(lesson.unit for lesson in lessons.values()))
    return dict(sorted(lessons.items(), key=lambda pair: units.index(pair[1].unit))), problems
