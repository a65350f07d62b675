"""The engine's own source, copied into a script, so that no layer is written twice."""

import ast
import inspect
from importlib import import_module
from types import ModuleType

from .code import Code

_FROM_NUMPY = {
    "Array": "from numpy import ndarray as Array",
    "Amount": "from numpy import ndarray as Amount",
    "matmul": "from numpy import matmul",
}


def copy_module(code: Code, module: ModuleType) -> None:
    """Add the source of one of the engine's modules, once, after that of those which it imports."""
    if module.__name__ in code.copied:
        return
    code.copied.add(module.__name__)
    source = inspect.getsource(module)
    tree, start = ast.parse(source), 0
    for node in tree.body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        start = node.end_lineno or start
        if isinstance(node, ast.Import) or not node.level:
            code.needs(ast.unparse(node))
        elif node.module == "arrays":
            code.needs(*(_FROM_NUMPY[alias.name] for alias in node.names))
        else:
            copy_module(code, import_module(f".{node.module}", module.__package__))
    opening = (ast.get_docstring(tree) or "").partition("\n")[0]
    code.define(f"# {opening}\n" + "\n".join(source.split("\n")[start:]).strip())
