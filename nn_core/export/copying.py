"""The engine's own source, copied into a script, so that its arithmetic is written only once."""

import ast
import inspect
import re
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

from ..refusal import Refusal
from .code import Code, parsed

_STAND_INS = {
    "Array": "from numpy import ndarray as Array",
    "Refusal": "from builtins import ValueError as Refusal",
    "matmul": "from numpy import matmul",
}
_MARK = re.compile(r"  # (?:BP\d )?\[\w+\]$", re.MULTILINE)  # those are for Step by step


def _defines(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name for alias in node.names]
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return [each.id for each in names if isinstance(each.ctx, ast.Store)]


def _text(lines: list[str], node: ast.stmt, name: str) -> str:
    """A statement as it is written, comments and all; but a function without its types."""
    if not isinstance(node, ast.FunctionDef):
        return "\n".join(lines[node.lineno - 1 : node.end_lineno])
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    opened = next(
        at for at in range(node.lineno, len(lines)) if re.search(r":(  #.*)?$", lines[at - 1])
    )
    heading = [f"@{ast.unparse(each)}" for each in node.decorator_list]
    heading.append(f"def {name or node.name}({ast.unparse(node.args)}):")
    return "\n".join([*heading, *lines[opened : node.end_lineno]])


def copy_name(code: Code, module: ModuleType, name: str, as_name: str = "") -> None:
    """Add what defines a name in a module, once, after all that it uses in turn."""
    source = inspect.getsource(module)
    node = next((each for each in parsed(source).body if name in _defines(each)), None)
    if node is None or (key := f"{module.__name__}:{node.lineno}") in code.copied:
        return  # a local or built-in name, or one that is there already
    if isinstance(node, ast.Import | ast.ImportFrom):
        node.names = [alias for alias in node.names if name == (alias.asname or alias.name)]
        if isinstance(node, ast.Import) or not node.level:
            code.needs(ast.unparse(node))
        elif name in _STAND_INS:
            code.needs(_STAND_INS[name])
        else:
            other = import_module("." * node.level + (node.module or ""), module.__package__)
            copy_name(code, other, node.names[0].name)
        return
    code.copied.add(key)
    code.reserved.add(as_name or name)
    text = _MARK.sub("", _text(source.split("\n"), node, as_name))
    tree = parsed(text)
    own = _defines(tree) + [each.arg for each in ast.walk(tree) if isinstance(each, ast.arg)]
    for each in ast.walk(tree):
        if isinstance(each, ast.Name) and each.id not in own:
            copy_name(code, module, each.id)
    (code.define if isinstance(node, ast.FunctionDef | ast.ClassDef) else code.add)(text)


def copy_function(code: Code, function: Callable[..., Any], as_name: str = "") -> str:
    """Add a function with all that it uses, and give its name in the script."""
    if not inspect.isfunction(function) or not function.__name__.isidentifier():
        raise Refusal(f"a script cannot copy {function.__name__}: write it as a function, with def")
    copy_name(code, sys.modules[function.__module__], function.__name__, as_name)
    return as_name or function.__name__


def call(code: Code, function: Callable[..., Any], argument: str) -> str:
    """An expression that calls a function of one array. A one-line function is written out."""
    is_simple = inspect.isfunction(function) and function.__code__.co_argcount == 1
    is_simple = is_simple and function.__name__.isidentifier()
    node = parsed(inspect.getsource(function)).body[0] if is_simple else None
    if not (isinstance(node, ast.FunctionDef) and isinstance(last := node.body[0], ast.Return)):
        return f"{copy_function(code, function)}({argument})"
    assert last.value
    given = {node.args.args[0].arg: argument, "ZERO": "0"}
    for name in (each for each in ast.walk(last.value) if isinstance(each, ast.Name)):
        if name.id not in given:
            copy_name(code, sys.modules[function.__module__], name.id)
        name.id = given.get(name.id, name.id)
    is_operand = isinstance(last.value, ast.Call | ast.Name)
    return ast.unparse(last.value) if is_operand else f"({ast.unparse(last.value)})"


def check_names(code: Code) -> None:
    """Refuse a script in which a copied name is given a second meaning."""
    statements = parsed(code.body()).body
    for name in sorted(code.reserved):
        if sum(name in _defines(node) for node in statements) > 1:
            raise Refusal(f"a script uses the name {name} for something else: rename yours")


def copy_module(code: Code, module: ModuleType) -> None:
    """Add everything that a module defines."""
    for node in parsed(inspect.getsource(module)).body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            for name in _defines(node)[:1]:
                copy_name(code, module, name)
