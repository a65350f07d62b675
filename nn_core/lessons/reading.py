"""Reads lesson files. Any mistake is reported by file and field."""

import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..config import SETTINGS, Config, ceilings
from ..config.controls import WITH_CONTROLS
from ..config.kinds import SettingError
from ..config.presets import preset
from ..home import app_folder
from .measures import MEASURES, Bounds

FOLDER = app_folder() / "lessons"
_KINDS = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}


class LessonError(ValueError):
    pass


@dataclass(frozen=True)
class Claim:
    says: str  # the words of the lesson that this backs
    config: Config
    expect: dict[str, Bounds]
    seeds: int  # if not 0, the run is tried from this many seeds...
    count: Bounds  # ...and this many of them must meet `expect`


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    intro: str
    question: str
    options: list[str]
    answer: int  # counted from 1
    config: Config
    controls: list[str]
    watch: str
    explain: str
    challenge: str
    hint: str
    goal: dict[str, Bounds]
    solution: Config
    claims: list[Claim]


class _Table:
    """One table of a lesson file, which knows its own place in the file."""

    def __init__(self, values: dict[str, Any], place: str, allowed: Iterable[str]) -> None:
        self.values, self.place = values, place
        allowed = list(allowed)
        for key in values:
            if key not in allowed:
                raise self.error(key, f"is not known here; choose from {', '.join(allowed)}")

    def error(self, key: str, problem: str) -> LessonError:
        return LessonError(f"{self.place}{key} {problem}")

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, "is missing")
        if type(value) is not kind:
            raise self.error(key, f"must be {_KINDS[kind]}")
        return value

    def texts(self, key: str) -> list[str]:
        values = self.get(key, list)
        if not all(isinstance(value, str) for value in values) or len(set(values)) < len(values):
            raise self.error(key, "must be a list of different texts, each in quotes")
        return values

    def table(self, key: str, allowed: Iterable[str], default: Any = None) -> "_Table":
        return _Table(self.get(key, dict, default), f"{self.place}{key}.", allowed)

    def config(self, key: str, base: Config | None = None) -> Config:
        """Settings as TOML values or as a link's texts, on top of `base` if there is one."""
        table = self.table(key, SETTINGS if base else ("preset", *SETTINGS), {} if base else None)
        try:
            values = {
                name: SETTINGS[name].parse(value) if isinstance(value, str) else value
                for name, value in table.values.items()
                if name != "preset"
            }
            if base:
                return ceilings.check(base.replace(**values))
            name = table.get("preset", str, table.get("dataset", str, "moons").lower())
            return ceilings.check(preset(name, **values))
        except SettingError as error:
            raise table.error(error.setting, error.args[1]) from None

    def bounds(self, key: str, default: Any = None) -> Bounds:
        table = self.table(key, ("at_least", "at_most"), default)
        for end, value in table.values.items():
            if type(value) not in (int, float):
                raise table.error(end, "must be a number")
        if not table.values and default is None:
            raise self.error(key, "needs at_least or at_most")
        return Bounds(**table.values)

    def conditions(self, key: str, config: Config) -> dict[str, Bounds]:
        on_mnist = config.dataset == "mnist"
        table = self.table(key, [n for n, m in MEASURES.items() if on_mnist or not m.mnist_only])
        if not table.values:
            raise self.error(key, "needs at least one measure")
        return {name: table.bounds(name) for name in table.values}


def _claim(values: Any, number: int, config: Config, text: str) -> Claim:
    if not isinstance(values, dict):
        raise LessonError("claims must be tables, each under [[claims]]")
    claim = _Table(values, f"claims[{number}].", ("says", "settings", "expect", "seeds", "count"))
    if claim.get("says", str) not in text:
        raise claim.error("says", "must repeat words of the lesson exactly")
    config, seeds = claim.config("settings", config), claim.get("seeds", int, 0)
    expect, count = claim.conditions("expect", config), claim.bounds("count", None if seeds else {})
    return Claim(claim.get("says", str), config, expect, seeds, count)


def _lesson(name: str, values: dict[str, Any]) -> Lesson:
    top = _Table(values, "", ("title", "intro", "predict", "run", "explain", "challenge", "claims"))
    predict = top.table("predict", ("question", "options", "answer"))
    run = top.table("run", ("settings", "controls", "text"))
    explain = top.table("explain", ("text",))
    challenge = top.table("challenge", ("text", "hint", "goal", "solution"))

    options, answer = predict.texts("options"), predict.get("answer", int)
    if len(options) < 2:
        raise predict.error("options", "needs at least two")
    if not 1 <= answer <= len(options):
        raise predict.error("answer", f"must be from 1 to {len(options)}, the right option's place")
    config, controls = run.config("settings"), run.texts("controls")
    if config.dataset == "table":
        raise run.error("settings.dataset", "cannot be table: a lesson has no file")
    usable = [name for name in WITH_CONTROLS if SETTINGS[name].applies_to(config.dataset)]
    if not set(controls) <= set(usable):
        raise run.error("controls", f"can name only {', '.join(usable)}")
    solution = challenge.config("solution", config)
    if not set(solution.differences(config)) <= set(controls):
        raise challenge.error("solution", "can change only the settings in run.controls")

    texts = {
        "intro": top.get("intro", str),
        "watch": run.get("text", str),
        "explain": explain.get("text", str),
        "challenge": challenge.get("text", str),
        "hint": challenge.get("hint", str, ""),
    }
    everything = " ".join(" ".join([*texts.values(), *options]).split())
    claims = enumerate(top.get("claims", list, []), 1)
    return Lesson(
        name=name,
        title=top.get("title", str),
        question=predict.get("question", str),
        options=options,
        answer=answer,
        config=config,
        controls=controls,
        goal=challenge.conditions("goal", config),
        solution=solution,
        claims=[_claim(claim, number, config, everything) for number, claim in claims],
        **texts,
    )


def read_lesson(path: Path) -> Lesson:
    """Its name in links is the file's, without the ending or a number in front."""
    number, _, rest = path.stem.partition("-")
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
        return _lesson(rest if number.isdigit() and rest else path.stem, values)
    except UnicodeDecodeError:
        raise LessonError(f"{path.name}: save the file as UTF-8") from None
    except OSError as error:
        raise LessonError(f"{path.name}: {error.strerror}") from None
    except (LessonError, tomllib.TOMLDecodeError) as error:
        raise LessonError(f"{path.name}: {error}") from None


def lesson_files() -> list[Path]:
    folders = [FOLDER, *map(Path, filter(None, [os.environ.get("GLASSNET_LESSONS")]))]
    return [path for folder in folders for path in sorted(folder.glob("*.toml")) if path.is_file()]


@lru_cache(maxsize=256)
def _as_last_saved(path: Path, modified: int) -> Lesson:
    return read_lesson(path)


def all_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, and what is wrong with each file that could not be read."""
    lessons: dict[str, Lesson] = {}
    problems = []
    for path in lesson_files():
        try:
            lesson = _as_last_saved(path, path.stat().st_mtime_ns)
            if lessons.setdefault(lesson.name, lesson) is not lesson:
                problems.append(f"{path.name}: another lesson is already called {lesson.name}")
        except LessonError as error:
            problems.append(str(error))
    return lessons, problems
