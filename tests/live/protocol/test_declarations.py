"""Views declare what they read and what they answer."""

import importlib
import re
from typing import get_args, get_type_hints, is_typeddict

import pytest

from nn_core.live.protocol import VIEWS
from nn_core.live.protocol.request import STEP, Parts, Request, part
from nn_core.refusal import Refusal


def headers_of(view):
    """The TypedDicts that a view may answer with."""
    module, function = VIEWS[view].split(":")
    function = getattr(importlib.import_module(f"nn_core.live.views.{module}"), function)
    declared = get_args(get_type_hints(function)["return"])
    return [kind for each in declared for kind in get_args(each) or [each] if is_typeddict(kind)]


def test_a_part_is_read_under_its_key_in_camel_case_and_checked(host):
    class Asked(Parts):
        shown_step: int = part(STEP, 3)

    assert Asked(Request({"shownStep": 7}, host)).shown_step == 7
    assert Asked(Request({"shownStep": None}, host)).shown_step == 3
    with pytest.raises(Refusal, match="shownStep is not valid"):
        _ = Asked(Request({"shownStep": "7"}, host)).shown_step


def test_every_declared_key_is_in_camel_case():
    keys = {key for view in VIEWS for kind in headers_of(view) for key in get_type_hints(kind)}
    assert "divergedAt" in keys
    assert [key for key in keys if not re.fullmatch("[a-z][a-zA-Z]*", key)] == []


@pytest.mark.parametrize("view", ["walk", "own-sheet", "lesson"])
def test_a_header_that_is_built_elsewhere_has_the_declared_keys(ask, view):
    link = {"own-sheet": "homework=One&worksheet=1", "lesson": "lesson=line"}.get(view, "")
    header, kind = ask(view=view, link=link, student="s1")[0], headers_of(view)[-1]
    assert kind.__required_keys__ <= set(header) - {"number"} <= set(get_type_hints(kind))
