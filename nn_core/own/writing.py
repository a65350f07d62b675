"""Writes a user's function out as source, with the constants, helpers and imports that it uses."""

import ast
import inspect
import math
import re
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from textwrap import dedent
from typing import Any

import numpy as np

from ..refusal import Refusal
from .functions import OwnFunction, module_text
from .uses import fingerprints, is_helper, is_installed, uses

LONGEST_VALUE = 100_000  # characters


def _tree(text: str) -> Any:
    """As `ast.parse`, but it keeps docstrings under `python -OO`."""
    return compile(text, "<own>", "exec", ast.PyCF_ONLY_AST, optimize=0)


def definition(function: Callable[..., Any], text: str) -> tuple[Any, list[str]]:
    """A function's node in the text that defines it, and its lines without any decorators."""
    code = function.__code__
    with suppress(SyntaxError):
        found = [
            node
            for node in ast.walk(_tree(text))
            if isinstance(node, ast.FunctionDef | ast.Lambda)
            and getattr(node, "name", "<lambda>") == code.co_name
            and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
        ]
        if len(found) == 1:
            return found[0], text.split("\n")[found[0].lineno - 1 : found[0].end_lineno]
    raise Refusal(f"Python has no source for {code.co_name}: define it in a file or a notebook")


class Writer:
    """Gathers statements, each after those that it needs. A name that is `taken` is changed."""

    def __init__(self, taken: Collection[str]) -> None:
        self.imports: list[str] = []
        self.statements: list[str] = []
        self._taken, self._named = {*taken, "np"}, [("np", np, "np")]

    def add(self, own: OwnFunction) -> str:
        """Write a part's function, and return the name that it has here."""
        self._own, now = own, fingerprints(own.function) if own.fingerprints else {}
        for (code, name), value in own.fingerprints.items():
            if now.get((code, name), value) != value:
                raise Refusal(
                    f"{name} has changed since {own.name} was defined, so a script might not "
                    f"repeat this run: define {own.name} again, and train again"
                )
        return self._bind(own.name, own.function)

    def _bind(self, name: str, value: Any) -> str:
        """Write the statement that gives a name its value, once."""
        for known, held, new in self._named:
            if known == name and held is value:
                return new
        new = name
        while new in self._taken:
            new = f"my_{new}"
        self._taken.add(new)
        self._named.append((name, value, new))
        if is_helper(value):
            self.statements.append(self._function(new, value))
        elif line := _import(value, new):
            self.imports.append(line)
        elif len(text := self._value(name, value)) <= LONGEST_VALUE:
            self.statements.append(f"{new} = {text}")
        else:
            raise Refusal(f"{self._own.name} uses {name}, which is too large for a script")
        return new

    def _value(self, name: str, value: Any) -> str:
        """An expression for exactly that value."""
        if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
            numbers = self._value(name, value.tolist())
            is_array = isinstance(value, np.ndarray)
            kind = f"np.{value.dtype.name}".replace("bool", "bool_")
            return f"np.array({numbers}, {kind})" if is_array else f"{kind}({numbers})"
        if type(value) is float and not math.isfinite(value):
            return f'float("{value}")'
        if value is None or type(value) in (bool, int, float, str):
            return repr(value)
        if type(value) in (list, tuple):
            items = ", ".join(self._value(name, item) for item in value)
            return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
        if type(value) is dict:
            pairs = (": ".join(self._value(name, each) for each in pair) for pair in value.items())
            return f"{{{', '.join(pairs)}}}"
        if is_helper(value) or _import(value, name):
            return self._bind(value.__name__.strip("<>").rpartition(".")[2] + "_", value)
        raise Refusal(
            f"{self._own.name} uses {name}, which cannot be copied into a script: only numbers, "
            "arrays, text, lists, functions and installed modules can"
        )

    def _function(self, name: str, function: Callable[..., Any]) -> str:
        own, used = self._own, uses(function)
        is_beside = function.__code__.co_filename == own.function.__code__.co_filename
        node, lines = definition(function, own.text if is_beside else module_text(function))
        for each in ast.walk(node):
            modules = [alias.name for alias in each.names] if isinstance(each, ast.Import) else []
            modules = [each.module or "."] if isinstance(each, ast.ImportFrom) else modules
            if isinstance(each, ast.Global | ast.Nonlocal) or not all(map(is_installed, modules)):
                raise Refusal(f"a script cannot hold {own.name}, which has “{ast.unparse(each)}”")
        self._plain_heading(node, function)
        node = _Renaming(used, self._bind).visit(node)
        if isinstance(node, ast.Lambda):
            return f"{name} = {ast.unparse(node)}"
        node.name, node.decorator_list, node.returns = name, [], None
        # Its own lines have its comments, so they are used if they say the same.
        heading = " " * node.col_offset + f"def {name}({ast.unparse(node.args)}):"
        opened = next((n for n, line in enumerate(lines, 1) if re.search(r":\s*(#.*)?$", line)), 0)
        kept = dedent("\n".join([heading, *lines[opened:]]))
        with suppress(SyntaxError):
            if ast.unparse(_tree(kept).body[0]) == ast.unparse(node):
                return kept
        return ast.unparse(node)

    def _plain_heading(self, node: Any, function: Callable[..., Any]) -> None:
        """Drop the annotations, and give each default the value that it took at the time."""
        for each in ast.walk(node.args):
            if isinstance(each, ast.arg):
                each.annotation = None
        defaults = {
            name: _tree(self._value(name, each.default)).body[0].value
            for name, each in inspect.signature(function, follow_wrapped=False).parameters.items()
            if each.default is not each.empty
        }
        node.args.kw_defaults = [defaults.pop(each.arg, None) for each in node.args.kwonlyargs]
        node.args.defaults = list(defaults.values())


class _Renaming(ast.NodeTransformer):
    """Writes each outside variable that a function reads, and gives it its name in the script."""

    def __init__(self, used: dict[str, Any], bind: Callable[[str, Any], str]) -> None:
        self.used, self.bind = used, bind

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """The script cannot import a module of the user's, so it has copies of what is read."""
        module = self.used.get(getattr(node.value, "id", ""))
        if inspect.ismodule(module) and not is_installed(module.__name__):
            return ast.Name(self.bind(node.attr, getattr(module, node.attr, None)), node.ctx)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        node.id = self.bind(node.id, self.used[node.id]) if node.id in self.used else node.id
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.arg = self.bind(node.arg, self.used[node.arg]) if node.arg in self.used else node.arg
        return node


def _import(value: Any, name: str) -> str:
    """The line that imports an installed module, or one of its functions or classes; or ""."""
    own_name = getattr(value, "__name__", "")
    alias = f" as {name}" * (name != own_name)
    if inspect.ismodule(value):
        return f"import {own_name}{alias}" * is_installed(own_name)
    homes = [
        home
        for home, module in list(sys.modules.items() if own_name else ())
        if getattr(module, "__dict__", {}).get(own_name) is value and is_installed(home)
    ]
    usual = (getattr(value, "__module__", None) or "scipy").partition(".")[0]
    homes.sort(key=lambda home: ("_" in home, not home.startswith(usual), len(home)))
    return f"from {homes[0]} import {own_name}{alias}" if homes else ""
