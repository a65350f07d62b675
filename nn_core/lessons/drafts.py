"""A draft is the values of a lesson file, while a teacher edits them in a form."""

import copy
import json
import math
import re
import tomllib
from typing import Any
from urllib.parse import unquote

from ..config import Config, links
from ..config.table_choice import TableChoice
from ..refusal import Refusal
from . import carried, rules, unmarking
from .content import Lesson
from .mistakes import Mistakes
from .settings import written

Values = dict[str, Any]

_TEXTS = "summary intro predict.question run.text explain.text challenge.text challenge.hint"
_OF_ITS_RUN = {"table", "claims", "card", "summary", "number", "picture", "tab", "race", "paused"}
_NAME_IN_LINK = re.compile(r"(?:^|[=,])(\.[0-9]+\.[\w-]*)")
_STRING = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^\\"])*"|'[^']*\'|#''', re.S
)


def blank() -> Values:
    return {
        "title": "",
        "plain": True,
        "intro": "",
        "predict": {"question": "", "options": ["", ""], "answer": 0},
        "run": {"settings": {}, "controls": ["hidden", "learning_rate"], "text": ""},
        "explain": {"text": ""},
        "challenge": {"text": "", "goal": {}, "solution": {}},
    }


def read(values: Values) -> tuple[Lesson, Mistakes]:
    """As much of the lesson as there is so far. Its texts are not HTML, and not for showing."""
    mistakes = Mistakes()
    return rules.read("", values, unmarking, mistakes), mistakes


def on_run(values: Values, config: Config, table: TableChoice, file: str, tab: str) -> Values:
    """The draft with another run, and with nothing that belonged to the old one.

    `file` is the name of any table, and `tab` is the one that is open on the new run.
    """
    values = copy.deepcopy(values)
    run, usable = values["run"], rules.usable_controls(config)
    for key in _OF_ITS_RUN:
        values.pop(key, None)
        run.pop(key, None)
    run["settings"] = written(config, list(links.write(config)))
    run["controls"] = [name for name in run["controls"] if name in usable]
    tab = "gradients" if tab == "layers" else tab  # the first picture of the Layers tab
    if tab in rules.usable_tabs(config, usable)[1:]:
        run["tab"] = tab
        if tab == "hand" and tab not in run["controls"]:
            run["controls"].append(tab)
    values["challenge"]["solution"] = {}
    if file:
        chosen = vars(table) | {"table": "", "column": (), "columns": table.column}
        values["table"] = {"file": file} | {key: value for key, value in chosen.items() if value}
    return values


def for_link(values: Values) -> Values:
    """Its texts as plain text, and none of its claims, which only tests read."""
    linked = {key: copy.deepcopy(value) for key, value in values.items() if key != "claims"}
    if not values.get("plain"):
        for part, _, key in (path.rpartition(".") for path in _TEXTS.split()):
            if key in (table := linked[part] if part else linked):
                table[key] = unmarking.unmarked(table[key])
        linked["predict"]["options"] = list(map(unmarking.unmarked, values["predict"]["options"]))
    return linked | {"plain": True}


def _finite(value: Any) -> Any:
    """JSON has no infinity, and a bound at infinity is the same as none."""
    if not isinstance(value, dict):
        return list(map(_finite, value)) if isinstance(value, list) else value
    return {k: _finite(v) for k, v in value.items() if v not in (math.inf, -math.inf)}


def _editable(values: Values) -> Values:
    """With ids for the controls and the goal, which the form shows. It must have no mistakes."""
    lesson, mistakes = read(values)
    mistakes.raise_any()
    values["run"] |= {"controls": lesson.controls} | (
        {"depth": True} if lesson.offers_depth else {}
    )
    goal = {name: _finite(vars(ends)) for name, ends in lesson.goal.items()}
    values["challenge"]["goal"] = {name: ends for name, ends in goal.items() if ends}
    return json.loads(json.dumps(_finite(values)))


def from_file(name: str, text: str) -> tuple[Values, bool]:
    """A file's draft, and whether the file has comments, which a draft cannot keep."""
    try:
        return _editable(tomllib.loads(text)), "#" in _STRING.findall(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the file {name} was not opened: {error}") from None


def name_in(link: str) -> str:
    """The name of the lesson that a pasted link carries."""
    found = _NAME_IN_LINK.search(unquote(link.strip()))
    if not found:
        raise Refusal("this link carries no lesson: paste one that “Make a lesson” gave")
    if reason := carried.why_missing(found[1]):
        raise Refusal(reason)
    return found[1]


def from_link(link: str) -> Values:
    values = carried.unpack(name_in(link))
    return _editable({k: v for k, v in values.items() if k != "upload"} | {"plain": True})
