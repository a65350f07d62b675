"""What the exercise notebook runs. It holds a copy of this, so the checks need no Glassnet."""

import base64
import json
import zlib
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..own.functions import OwnFunction
from .trials import run_trials


class Checker:
    def __init__(self, packed: str) -> None:
        self.exercises = json.loads(zlib.decompress(base64.b64decode(packed)))
        self.passed: dict[str, Callable[..., Any]] = {}

    def __call__(self, name: str, function: Callable[..., Any]) -> Any:
        """Say what is wrong with the function; or if nothing is, return a run that it trained."""
        piece, *answers = (
            self.exercises[name][k] for k in ("piece", "function", "solution", "slips")
        )
        self.passed.pop(name, None)
        for check in run_trials(piece, OwnFunction(function), *answers):
            print("✗" if check.text else "✓", f"{check.title}. {check.text}".strip())
            if check.error:
                print(check.error.text)
            if check.text:
                return None
        print(f"{function.__name__} passes.")
        self.passed[name] = function
        return self.watch(name)

    def watch(self, name: str, dataset: str = "") -> Any:
        """An exercise's run, or that on "mnist", trained by the functions that have passed."""
        if name not in self.passed:
            return print(f"First pass the exercise {name}.")
        if not find_spec("glassnet"):
            return print("To watch a network learn with your functions, install Glassnet.")
        glassnet, settings = import_module("glassnet"), self.exercises[name][dataset or "config"]
        config, functions = glassnet.preset(settings["dataset"], **settings), {}
        for other in (*self.passed, name):
            piece, own = self.exercises[other]["piece"], self.exercises[other]["config"]
            usual = getattr(glassnet.preset(own["dataset"], **own), piece, None)
            is_wanted = (
                self.exercises[other]["is_standard"] and getattr(config, piece, None) == usual
            )
            has_work = {"activation": config.hidden, "l2_penalty": config.l2}.get(piece, True)
            if other == name or (is_wanted and has_work):
                functions[piece] = self.passed[other]
        print("Training with your", ", ".join(each.__name__ for each in functions.values()) + ".")
        return glassnet.fit(glassnet.using(config, **functions))
