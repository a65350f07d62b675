"""Reads lesson files. All of a file's mistakes are reported at once, by field."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..config import ceilings
from ..config.kinds import SettingError
from ..config.table_choice import digest_of
from ..home import app_folder
from ..refusal import Refusal
from . import markup, rules
from .content import EXERCISE_SUFFIX, Lesson, numbered
from .mistakes import Mistakes
from .rules import CARDS, TERM
from .settings import config_from

__all__ = ["CARDS", "TERM", "LessonError", "all_lessons", "config_from", "read_lesson"]
__all__ += ["EXERCISE_SUFFIX", "numbered"]

FOLDER = app_folder() / "lessons"
# These were shipped after teachers had begun to name lessons of their own, whose links come first.
_GIVING_WAY = ("1-neuron", "9-backpropagation", "10-initialization", "12-depth")


class LessonError(Refusal):
    pass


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


@lru_cache(maxsize=64)
def _digest(path: Path, modified: int) -> str:
    return digest_of(path.read_bytes())


def _with_table(lesson: Lesson, path: Path) -> Lesson:
    """The lesson with the table in that file, as it is now."""
    try:
        if path.resolve().parent != path.parent.resolve() or not path.is_file():
            raise OSError
        if (status := path.stat()).st_size > ceilings.TABLE_BYTES:
            raise SettingError("table.file", f"can be at most {ceilings.TABLE_BYTES // 10**6} MB")
        table = replace(lesson.table, table=_digest(path, status.st_mtime_ns))
    except (OSError, RuntimeError):  # the second, for a loop of symbolic links
        problem = f"names {path.name}, which is not a readable file in the lesson's own folder"
        raise SettingError("table.file", problem) from None
    return replace(lesson, table=table, table_file=str(path))


def read_lesson(path: Path) -> Lesson:
    """Read one lesson. Its name in links is the file's name, less `.toml` and any number."""
    with reading_toml(path) as values:
        mistakes = Mistakes()
        lesson = rules.read(numbered(path)[1], values, markup, mistakes)
        if "table" in values and mistakes.spare("table.file"):
            with mistakes.noting():
                lesson = _with_table(lesson, path.absolute().parent / values["table"]["file"])
        mistakes.raise_any()
        return lesson


def lesson_files(own: Path | None = None) -> list[Path]:
    folders = [FOLDER, *map(Path, filter(None, [own or os.environ.get("GLASSNET_LESSONS")]))]
    paths = [path for folder in folders for path in sorted(folder.glob("*.toml"), key=numbered)]
    return [path for path in paths if path.is_file() and not path.name.endswith(EXERCISE_SUFFIX)]


@lru_cache(maxsize=256)
def _as_last_saved(path: Path, modified: int) -> Lesson:
    return replace(read_lesson(path), is_included=path.parent == FOLDER)


def all_lessons(own: Path | None = None) -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, unit after unit, and what is wrong with each file left out."""
    lessons: dict[str, Lesson] = {}
    problems = []
    paths = lesson_files(own)
    names = [numbered(path)[1] for path in paths]
    for path in paths:
        try:
            lesson = _as_last_saved(path, path.stat().st_mtime_ns)
            if lesson.table_file:  # which can change while the lesson's own file does not
                lesson = _with_table(lesson, Path(lesson.table_file))
            if lesson.is_included and path.stem in _GIVING_WAY and names.count(lesson.name) > 1:
                lesson = replace(lesson, name=f"glassnet-{lesson.name}")
            if lessons.setdefault(lesson.name, lesson) is not lesson:
                problems.append(f"{path.name}: another lesson is already called {lesson.name}")
        except LessonError as error:
            problems.append(str(error))
        except SettingError as error:
            problems.append(f"{path.name}: {error}")
    units = list(dict.fromkeys(lesson.unit for lesson in lessons.values()))
    return dict(sorted(lessons.items(), key=lambda pair: units.index(pair[1].unit))), problems
