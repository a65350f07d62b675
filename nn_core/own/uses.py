"""What a user's function uses from outside itself: constants, helpers and modules."""

import dis
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any


def is_installed(module: str) -> bool:
    """Whether any script could import it: it is not Glassnet's, nor a file of the user's."""
    root = module.partition(".")[0]
    folders = Path(getattr(sys.modules.get(root), "__file__", None) or "").parts
    is_package = bool({"site-packages", "dist-packages"} & set(folders))
    is_ours = root in ("glassnet", "nn_core", "__main__")
    return not is_ours and (root in sys.stdlib_module_names or is_package)


def is_helper(value: Any) -> bool:
    return inspect.isfunction(value) and not is_installed(value.__globals__.get("__name__", ""))


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _global_names(inner)


def uses(function: Callable[..., Any]) -> dict[str, Any]:
    """The global and enclosing variables that a function reads, by name."""
    code, known = function.__code__, function.__globals__
    found = {name: known[name] for name in _global_names(code) if name in known and name != "print"}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            found[name] = cell.cell_contents
    return found


def fingerprints(function: Callable[..., Any]) -> dict[tuple[CodeType, str], int]:
    """A number for each variable that it or its helpers read, which changes with the value."""
    found, functions = {}, [function]
    for each in functions:  # the list grows meanwhile
        for name, value in uses(each).items():
            if is_helper(value):
                found[each.__code__, name] = hash(value.__code__.replace(co_firstlineno=1))
                functions += [value] * (value not in functions)
            else:
                with suppress(Exception):  # such as a module
                    found[each.__code__, name] = hash(pickle.dumps(value))
    return found
