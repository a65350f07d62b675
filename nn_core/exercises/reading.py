"""Reads exercise files, without running their code. Any mistake is reported by file and field."""

import ast
import os
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..config import links
from ..config.controls import SLIDERS
from ..config.kinds import SettingError
from ..config.presets import preset
from ..home import app_folder
from ..lessons import markup, schema
from ..lessons.reading import EXERCISE_SUFFIX, TERM, config_from, numbered, reading_toml
from ..own.decorators import ARGUMENTS
from ..refusal import Refusal
from .content import FREE, Exercise, Exercises

FOLDER = app_folder() / "exercises"
VERSION = 1


@dataclass(kw_only=True)
class _Slip(schema.Table):
    old: str
    new: str
    says: str


@dataclass(kw_only=True)
class _File(schema.Table):
    version: int = VERSION
    title: str
    piece: str
    standard: bool = False
    text: str
    hints: list[str] = field(default_factory=list)
    starter: str
    solution: str
    settings: dict[str, Any] = field(default_factory=dict)
    mnist: dict[str, Any] = field(default_factory=dict)
    sliders: schema.Texts = field(default_factory=lambda: ["hidden", "learning_rate"])
    slips: list[_Slip] = field(default_factory=list)


def _functions(place: str, code: str) -> list[str]:
    try:
        return [node.name for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    except (SyntaxError, ValueError) as error:
        raise SettingError(place, f"is not valid Python: {error}") from None


def _slip(place: str, slip: _Slip, solution: str) -> list[str]:
    if solution.count(slip.old) != 1:
        raise SettingError(f"{place}.old", "must be text that is in the solution exactly once")
    _functions(f"{place}.new", code := solution.replace(slip.old, slip.new))
    return [code, " ".join(slip.says.split())]


def _markdown(file: _File) -> str:
    hints = (
        f"<details><summary>Hint {number}</summary>\n\n{hint}\n\n</details>"
        for number, hint in enumerate(file.hints, 1)
    )
    return TERM.sub(r"\1", "\n\n".join([file.text, *hints]))


def _exercise(name: str, values: dict[str, Any]) -> Exercise:
    if values.get("version", VERSION) != VERSION:
        raise SettingError("version", f"must be {VERSION}: a newer file needs a newer Glassnet")
    file = schema.checked_as(_File, values)
    if file.piece not in ARGUMENTS:
        raise SettingError("piece", f"must be one of {', '.join(ARGUMENTS)}")
    if not set(file.sliders) <= set(SLIDERS):
        raise SettingError("sliders", f"can name only {', '.join(SLIDERS)}")
    if not (functions := _functions("starter", file.starter)):
        raise SettingError("starter", "must define the function to write, with def")
    if functions[-1] not in _functions("solution", file.solution):
        raise SettingError("solution", f"must define {functions[-1]}, as the starter does")
    if (config := config_from("settings", file.settings)).source.is_own:
        problem = f"cannot be {config.dataset}: an exercise has no file"
        raise SettingError("settings.dataset", problem)
    return Exercise(
        name=name,
        title=file.title,
        piece=file.piece,
        function=functions[-1],
        text=markup.paragraphs(file.text),
        hints=[markup.paragraphs(hint) for hint in file.hints],
        markdown=_markdown(file),
        starter=file.starter,
        solution=file.solution,
        slips=[_slip(f"slips[{at}]", slip, file.solution) for at, slip in enumerate(file.slips, 1)],
        config=config,
        mnist=config_from("mnist", file.mnist, preset("mnist")),
        sliders=file.sliders,
        is_standard=file.standard,
    )


def _numbered(path: Path) -> tuple[float, str]:
    return numbered(path.with_suffix(""))


@lru_cache(maxsize=256)
def _as_last_saved(path: Path, modified: int) -> Exercise:
    with reading_toml(path) as values:
        return _exercise(_numbered(path)[1], values)


@cache
def _free_page() -> dict[str, Any]:
    page = tomllib.loads((FOLDER / f"{FREE}.toml").read_text("utf-8"))
    for example in page["examples"]:
        settings = links.write(config_from("settings", example.pop("settings")))
        example["link"] = links.query(settings | {"exercise": FREE})
    return page | {"text": markup.paragraphs(page["text"])}


def all_exercises(own: Path | None = None) -> Exercises:
    """The included exercises, and then any in a teacher's folder of lessons."""
    found: dict[str, Exercise] = {}
    notes = []
    for folder in map(Path, filter(None, [FOLDER, own or os.environ.get("GLASSNET_LESSONS")])):
        for path in filter(Path.is_file, sorted(folder.glob(f"*{EXERCISE_SUFFIX}"), key=_numbered)):
            try:
                exercise = _as_last_saved(path, path.stat().st_mtime_ns)
                if exercise.name in (*found, FREE):
                    raise Refusal(f"{path.name}: the name {exercise.name} is already taken")
                found[exercise.name] = exercise
            except Refusal as error:
                notes.append(str(error))
    return Exercises(found, _free_page(), notes)


def packed(own: Path | None = None) -> bytes:
    """The exercises, for a browser's Python."""
    return all_exercises(own).packed()
