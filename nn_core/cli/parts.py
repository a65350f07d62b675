"""`--parts FILE.py`, which `train`, `predict`, `export` and `serve` share."""

import argparse
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from ..own.files import evaluated, install, read_source, renamings, tried, uninstall
from ..own.slips import PartWarning


def add_parts_flag(parser: argparse.ArgumentParser, more: str = "") -> None:
    help = "a Python file of your own activation functions, loss functions and optimizers"
    parser.add_argument("--parts", type=Path, metavar="FILE.py", help=help + more)


@contextmanager
def own_parts(path: Path | None) -> Iterator[None]:
    """Meanwhile the file's parts can be used, and whatever is printed goes to standard error."""
    if path is None:
        yield
        return
    said, usual = set(), warnings.showwarning

    def warn(message: Warning | str, category: type[Warning] = PartWarning, *more: object) -> None:
        if category is not PartWarning:
            usual(message, category, *more)  # type: ignore[arg-type]
        elif str(message) not in said:
            said.add(str(message))
            print("glassnet: warning:", message, file=sys.stderr)

    with redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.simplefilter("always", PartWarning)
        warnings.showwarning = warn  # type: ignore[assignment]
        code = evaluated(read_source(path))
        tried(code)
        install(code)
        try:
            for note in renamings(code):
                warn(note)
            yield
        finally:
            uninstall(code)
