"""The form that makes a lesson. The browser keeps the draft, and the address has the run on screen.

A request sends the draft's `values`, and is told what they come to. It gets new values if it sends
none, or asks for the run on screen, or opens a file or a link.
"""

import json
import re
from dataclasses import asdict, replace
from pathlib import PurePath
from typing import Any, TypedDict

import numpy as np

from nn_core.config.controls import summary
from nn_core.config.kinds import Switch
from nn_core.homework.variants import unsuitable
from nn_core.lessons import carried, drafts, rules
from nn_core.lessons.content import EXERCISE_SUFFIX, Lesson, numbered, slug
from nn_core.lessons.drafts import Values
from nn_core.lessons.mistakes import Mistakes
from nn_core.lessons.settings import CONTROL_LABELS, written
from nn_core.lessons.writing import as_toml
from nn_core.live.address.forms.lessons import control_fields
from nn_core.live.address.forms.settings import sliders_view
from nn_core.live.address.place import query
from nn_core.live.address.recipe import Recipe
from nn_core.live.address.visible_controls import has_control
from nn_core.live.protocol.progress import File
from nn_core.live.protocol.request import Answer, Parts, Request, Text, part
from nn_core.live.running import own_table
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal
from nn_core.text import one_line

from .solving import Judged, judged, out_of_reach
from .to_do import Item, to_do, unseen

LONGEST_DRAFT = 60_000  # characters, of its JSON or of a file
_KINDS = ("as_numbers", "as_text")
_INSTEAD = "Choose a built-in data set, painted points or a table on the Train page"
_TABLE_NOTE = "A link cannot carry a table, so this lesson is handed out as a file."


class _Long(Text):
    def check(self, value: Any) -> str:
        if isinstance(value, str) and len(value) > self.most:
            raise Refusal(f"this form takes a lesson of at most {self.most:,} characters")
        return super().check(value)


def _is_shaped(value: Any, model: Any) -> bool:
    if isinstance(model, dict) and isinstance(value, dict):
        return all(_is_shaped(value.get(k), model[k]) for k in model.keys() - {"plain", "solution"})
    if isinstance(model, list) and isinstance(value, list):
        return all(isinstance(each, str) for each in value)
    return type(value) is type(model)


class _Values:
    def check(self, value: Any) -> Values:
        text = _Long(LONGEST_DRAFT).check(json.dumps(value, ensure_ascii=False, allow_nan=False))
        if not _is_shaped(value, drafts.blank()):
            raise Refusal("the draft that this browser kept is damaged: begin a new lesson")
        return json.loads(text)


class _Asked(Parts):
    values: Values | None = part(_Values())
    takes_run: bool = part(Switch(), False)
    pasted: str | None = part(Text())  # a link to open
    text: str | None = part(_Long(LONGEST_DRAFT))  # a file to open...
    file_name: str = part(Text(300), "")  # ...and the name of the draft's file, if it has one
    is_judging: bool = part(Switch(), False)


class Opened(TypedDict):
    values: Values
    start: str
    hasComments: bool


class Described(Judged, total=False):
    about: str  # the lesson's run, in a line
    start: str  # its link; or "" while its table is not here
    choices: list[tuple[str, str]]  # of controls
    sliders: list[str]
    fields: list[dict[str, Any]]
    outOfReach: list[str]
    changes: dict[str, Any]  # those of the run on screen, as a solution is written
    solution: dict[str, str] | None  # its `text` and `link`
    toDo: list[Item]
    unseen: list[tuple[str, str]]
    name: str  # for a link; or "", and then `noLink` says why
    noLink: str
    noHomework: str  # why the link cannot be set as homework
    preview: str
    fileName: str
    isJudged: bool


def _beside(name: str) -> str:
    """An upload's name, as the name of a file beside the lesson."""
    return re.sub(r"[/\\:]", "-", one_line(name))


async def _on_this_run(request: Request, values: Values) -> Values:
    place = request.place
    config, table, file = place.config, place.recipe.table, ""
    if config.dataset == "pictures":
        raise Refusal(f"a lesson cannot hold your own pictures. {_INSTEAD}")
    if config.has_own_code:
        raise Refusal("a lesson cannot hold your own code. Choose built-in functions on Train")
    if config.dataset == "painted" and not config.added:
        raise Refusal("this run has no points yet. Paint some on the Train page")
    if config.dataset == "table":
        try:
            found = await own_table.read(request.host, request.token, place.recipe)
        except Gone:
            raise Refusal("this run has no table yet. Upload one on the app's Train page") from None
        if found.problem:
            raise Refusal(found.problem)
        kinds = {k: tuple(c for c in getattr(table, k) if c not in found.lacking) for k in _KINDS}
        table = replace(table, target=found.target, column=tuple(found.features), **kinds)  # type: ignore[arg-type]
        file = _beside(found.name)
    return json.loads(json.dumps(drafts.on_run(values, config, table, file, place.get("tab"))))


def _table_digest(request: Request, file: str) -> str:
    """A table of that name: the one on screen, the latest upload, or an installed lesson's."""
    uploads = request.host.uploads.keep(request.token).items()
    own = [digest for (kind, digest), name in uploads if (kind, _beside(name)) == ("table", file)]
    lessons = request.host.lessons().values()
    installed = [one.table.table for one in lessons if PurePath(one.table_file).name == file]
    shown = request.place.recipe.table.table
    return shown if shown in (*installed, *own) else ["", *installed, *own][-1]


def _read(request: Request, values: Values) -> tuple[Values, Lesson, Mistakes]:
    """A solution, a tab or a number question that the controls no longer reach is left out."""
    given, (lesson, mistakes) = values, drafts.read(values)
    is_mistaken = mistakes.any_in("challenge.solution")
    if is_mistaken or out_of_reach(lesson, Recipe(lesson.solution, lesson.table)):
        values = values | {"challenge": values["challenge"] | {"solution": {}}}
    if "run.tab" in mistakes.problems:
        values = values | {"run": {key: v for key, v in values["run"].items() if key != "tab"}}
    if mistakes.any_in("number"):
        values = {key: value for key, value in values.items() if key != "number"}
    if values is not given:
        lesson, mistakes = drafts.read(values)
    if values.get("table") and mistakes.spare("table.file"):
        digest = _table_digest(request, values["table"]["file"])
        lesson = replace(lesson, table=replace(lesson.table, table=digest))
    return values, lesson, mistakes


def _link(lesson: Lesson, **changes: Any) -> str:
    is_lacking = lesson.config.dataset == "table" and not lesson.table.table
    recipe = Recipe(lesson.config.replace(**changes), lesson.table)
    return "" if is_lacking else query(recipe.parameters())


def _solution(lesson: Lesson) -> dict[str, str] | None:
    changes = {n: getattr(lesson.solution, n) for n in lesson.solution.differences(lesson.config)}
    if not changes:
        return None
    return {"text": lesson.solution_in_words, "link": _link(lesson, **changes)}


def _choices(lesson: Lesson) -> list[tuple[str, str]]:
    usable = rules.usable_controls(lesson.config)
    names = [name for name in usable if has_control(lesson.config, name) or name in lesson.controls]
    return [(name, CONTROL_LABELS[name]) for name in (names[0], "depth", *names[1:])]


def _names(values: Values, lesson: Lesson) -> Described:
    """What carries the lesson to students, and what carries it to the teacher's own preview."""
    upload = {"upload": lesson.table.table} if "table" in values else {}
    try:
        name = carried.pack(drafts.for_link(values) | upload)
    except Refusal as error:
        advice = "Shorten its texts or paint fewer points, or hand it out as a file."
        reason = _TABLE_NOTE if upload else f"{str(error).capitalize()}. {advice}"
        return {"noLink": reason}
    reason = carried.why_missing(name)
    if upload or reason:
        no_link = _TABLE_NOTE if upload else f"{reason.capitalize()}."
        return {"noLink": no_link, "preview": "" if reason else name}
    why_not = unsuitable(lesson)
    no_homework = why_not and f"This lesson cannot be set as homework, because {why_not}."
    return {"name": name, "preview": name, "noHomework": no_homework}


def _file_name(request: Request, title: str) -> str:
    """A file's name is its lesson's link, which must not be that of an included lesson."""
    name = f"{slug(title)}.toml"
    namesake = request.host.lessons().get(numbered(PurePath(name))[1])
    own = f"my-{name}" if namesake and namesake.is_included else name
    return (_Asked(request).file_name or own).replace(EXERCISE_SUFFIX, "-exercise.toml")


async def _opened(request: Request) -> Opened:
    asked, has_comments = _Asked(request), False
    if asked.text is not None:
        values, has_comments = drafts.from_file(asked.file_name, asked.text)
    elif asked.pasted is not None:
        values = drafts.from_link(asked.pasted)
    else:
        values = await _on_this_run(request, asked.values or drafts.blank())
    start = _link(_read(request, values)[1])
    return {"values": values, "start": start, "hasComments": has_comments}


async def draft(request: Request) -> Answer[Opened | Described]:
    asked, place = _Asked(request), request.place
    if asked.values is None or asked.takes_run:
        return Answer(await _opened(request))
    values, lesson, mistakes = _read(request, asked.values)
    beyond, items = out_of_reach(lesson, place.recipe), to_do(values, mistakes)
    shown = lesson.config if beyond else place.config.replace(off=())
    sliders = sliders_view(lesson.controls).get("sliders")
    header: Described = {
        "about": f"{lesson.config.source.label}: {summary(lesson.config)}",
        "start": _link(lesson),
        "choices": _choices(lesson),
        "sliders": sliders.options["names"] if sliders else [],
        "fields": [] if beyond else list(map(asdict, control_fields(lesson, place.shown))),
        "outOfReach": beyond,
        "changes": written(shown, [n for n in shown.differences(lesson.config) if n != "off"]),
        "solution": _solution(lesson),
        "toDo": items,
        "unseen": unseen(values),
        "fileName": _file_name(request, lesson.title),
        "isJudged": asked.is_judging,
    }
    if not items:
        header |= _names(values, lesson)
    if asked.is_judging and header["start"]:
        is_sound = not mistakes.any_in("challenge.goal")
        runs = await judged(request, lesson, shown, lesson.goal if is_sound else {})
        return Answer(Described(**header, **runs))
    return Answer(header)


async def file(request: Request) -> Answer[File]:
    values, lesson, mistakes = _read(request, _Asked(request).values or drafts.blank())
    mistakes.raise_any()
    content = np.frombuffer(as_toml(values).encode(), np.uint8)
    return Answer({"file": _file_name(request, lesson.title)}, {"file": content})
