"""Runs a user's code from its text, and finds the parts that it defines.

Only a file named on the command line, or the editor of the browser that Python is in, gets here.
"""

import linecache
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from importlib import invalidate_caches
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from ..config import PARTS
from ..parts import Pinned
from .checking import mistake_in
from .functions import SOURCE, OwnFunction, PartError, Source, blamed
from .slips import PartWarning

Records = dict[str, dict[str, Any]]  # by kind, then by name, in the order of their definitions


@dataclass(frozen=True)
class Evaluated:
    source: Source
    names: dict[str, Any]  # its global variables
    parts: Records

    def function(self, name: str) -> OwnFunction:
        """The function of that name: a part's, or else a global one."""
        owns = (record.own for records in self.parts.values() for record in records.values())
        return next((own for own in owns if own.name == name), None) or OwnFunction(
            self.names[name]
        )


@contextmanager
def _collecting(found: Records) -> Iterator[None]:
    """Note the parts that are defined meanwhile, and then put the tables back as they were."""
    before = {kind: dict(parts) for kind, parts in PARTS.items()}
    try:
        yield
    finally:
        for kind, parts in PARTS.items():
            new = {name: each for name, each in parts.items() if each is not before[kind].get(name)}
            found[kind] = {name: record for name, record in new.items() if record.own}
            for name in new.keys() - before[kind].keys():
                del parts[name]
            parts.update(before[kind])


def read_source(path: Path) -> Source:
    """A file's text, decoded as Python itself would decode it."""
    content = path.read_bytes()
    try:
        return Source(path.name, decode_source(content), str(path.resolve().parent))
    except (SyntaxError, ValueError, LookupError):
        raise PartError(path.name, None, "it cannot be read as text: save it as UTF-8") from None


@contextmanager
def _beside(source: Source, names: dict[str, Any]) -> Iterator[None]:
    """Let a file import Glassnet and the modules beside it. Its next version reads those afresh."""
    if not source.folder:
        yield
        return
    names["__file__"] = str(Path(source.folder, source.file))
    sys.modules.setdefault("glassnet", sys.modules["nn_core"])
    sys.path += [source.folder] * (source.folder not in sys.path)  # last, so it hides no package
    invalidate_caches()
    before = set(sys.modules)
    try:
        with warnings.catch_warnings(action="ignore", category=PartWarning):
            yield
    finally:
        for name in sys.modules.keys() - before:
            if Path(source.folder, f"{name}.py").is_file():
                del sys.modules[name]


def run_source(source: Source, **given: Callable[..., Any]) -> Evaluated:
    """Run the code, with any `given` globals. An error is raised as a `PartError`."""
    names, found = {"__name__": "my_parts", SOURCE: source, **given}, Records()
    linecache.cache[source.file] = (0, None, source.text.splitlines(keepends=True), source.file)
    try:
        with _collecting(found), _beside(source, names):
            # A browser's Python runs with -OO, which would drop the user's asserts.
            exec(compile(source.text, source.file, "exec", dont_inherit=True, optimize=0), names)
    except (Exception, SystemExit) as error:
        raise blamed(error, source.file, source.file) from error
    for own in (record.own for records in found.values() for record in records.values()):
        own.source, own.digest = source, source.digest  # a module that it imports may define one
    return Evaluated(source, names, found)


evaluated = lru_cache(maxsize=16)(run_source)


def _named(code: Evaluated) -> list[tuple[str, Pinned]]:
    """The kind and name of each part. Code that defines none is refused."""
    if not any(code.parts.values()):
        advice = "put @glassnet.activation, @glassnet.loss or @glassnet.optimizer above a function"
        raise PartError(code.source.file, None, f"it defines no part: {advice}")
    return [(kind, Pinned(*each)) for kind in PARTS for each in code.parts[kind].items()]


def tried(code: Evaluated) -> list[str]:
    """Call every part, and list any wrong slopes. One that cannot run raises `PartError`."""
    return list(filter(None, (mistake_in(*part) for part in _named(code))))


def renamings(code: Evaluated) -> list[str]:
    return [
        f'{name.record.own.name} is the name of a built-in part, so yours is called "{name}".'
        for _, name in _named(code)
        if name != name.record.own.name
    ]


def uninstall(code: Evaluated) -> None:
    for kind, name in _named(code):
        PARTS[kind].pop(name, None)


def install(code: Evaluated, earlier: Evaluated | None = None) -> None:
    """List the code's parts in the engine's tables, in place of those of its `earlier` version."""
    _named(code)
    for kind, parts in PARTS.items():
        parts.update(code.parts[kind])
        for name in earlier.parts[kind].keys() - code.parts[kind].keys() if earlier else ():
            parts.pop(name, None)
