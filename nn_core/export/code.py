"""A script being written: its lines, and the imports that they need."""

import ast
import re
import sys
from collections.abc import Callable, Iterable
from textwrap import dedent, indent
from typing import cast

from ..chance import STREAMS

WIDTH = 100
_PACKAGES = {"sklearn": "scikit-learn"}
_LEFT_OUT = re.compile(r"^( *).*\0\n(\1 .*\n)*", re.MULTILINE)  # a marked line, and its body


def only_if(condition: object) -> str:
    """A mark for the end of a line in a block, which keeps or drops that line and its body."""
    return "" if condition else "\0"  # which no literal can hold, since repr escapes it


def parsed(source: str) -> ast.Module:
    """As `ast.parse`, but it keeps docstrings under `python -OO`, as in the browser's Python."""
    return cast(ast.Module, compile(source, "<script>", "exec", ast.PyCF_ONLY_AST, optimize=0))


def stream(seed: int | str, name: str, turn: str = "0") -> str:
    """The expression for what `random_stream` gives."""
    return f"np.random.default_rng([{seed}, {STREAMS.index(name)}, {turn}])"


class Code:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._imports = {"import numpy as np"}
        self.copied: set[str] = set()  # the engine's statements that are here already
        self.reserved: set[str] = set()  # the names that those define

    def needs(self, *imports: str) -> None:
        self._imports.update(imports)

    def add(self, text: str, depth: int = 0) -> None:
        """Add a line, or a triple-quoted block without the indent that it has here."""
        if text.startswith("\n"):
            kept = _LEFT_OUT.sub("", dedent(text[1:])).rstrip()
            text = "\n".join(map(str.rstrip, kept.split("\n")))
        self._lines += indent(text, "    " * depth).split("\n")

    def define(self, text: str) -> None:
        """Add a function, with room around it."""
        self.gap(2)
        self.add(text)
        self.gap(2)

    def gap(self, lines: int = 1) -> None:
        while self._lines and any(self._lines[-lines:]):
            self._lines.append("")

    def section(self, title: str) -> None:
        self.gap()
        self.add(f"# ---- {title} ----")

    def insert(self, other: "Code", before: str) -> None:
        """Put another's lines before the section with that title."""
        at = self._lines.index(f"# ---- {before} ----")
        self._lines[at:at] = other._lines

    def listing(
        self,
        before: str,
        values: Iterable[object],
        after: str = "",
        form: Callable[[object], str] = repr,
    ) -> None:
        """Add a list of literals between two pieces of code, wrapped if it is long."""
        items = [form(value) for value in values]
        if len(line := f"{before}[{', '.join(items)}]{after}") <= WIDTH:
            return self.add(line)
        rows = ["   "]
        for item in items:
            if len(rows[-1]) + len(item) + 2 > WIDTH and rows[-1].strip():
                rows.append("   ")
            rows[-1] += f" {item},"
        self.add("\n".join([f"{before}[", *rows, f"]{after}"]))

    def body(self) -> str:
        return "\n".join(self._lines)

    def with_imports(self) -> str:
        """Its source without the title, for a notebook's cell."""
        return self.source("", one_thread=False).split('"""', 2)[-1].strip()

    def source(self, title: str, one_thread: bool) -> str:
        if one_thread:
            self.needs("import os")
        imports = sorted(self._imports, key=lambda line: (line.startswith("from"), line))
        roots = {line: line.split()[1].split(".")[0] for line in imports}
        standard = [line for line in imports if roots[line] in sys.stdlib_module_names]
        others = [line for line in imports if line not in standard]
        packages = sorted({_PACKAGES.get(roots[line], roots[line]) for line in others})
        threads = 'os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more would alter rounding'
        parts = [
            f'"""{title}\n\nWritten by Glassnet. To run it: pip install {" ".join(packages)}\n"""',
            "\n".join(standard),
            threads if one_thread else "",
            "\n".join(others),
            self.body(),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"


def write_finder(code: Code, name: str, advice: str, elsewhere: str = "") -> None:
    """Set `path` to a file named on the command line, or else beside the script, or elsewhere."""
    code.needs("import sys", "from pathlib import Path")
    code.add(f"FILE = {name!r}  # beside this script, unless the command line names another")
    code.add("path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / FILE")
    if elsewhere:
        code.add("if len(sys.argv) == 1 and not path.is_file():")
        code.add(f"    path = Path({elsewhere!r})  # where it was for the training")
    code.add("if not path.is_file():")
    code.add(f'    sys.exit(f"Cannot find {{path}}. {advice}")')
