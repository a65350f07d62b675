"""Runs a user's code from its text, and finds the parts that it defines.

Only a file named on the command line, or the editor of the browser that Python is in, gets here.
"""

import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..config import PARTS
from .functions import SOURCE, OwnFunction, PartError, Source, blamed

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


def run_source(source: Source, printer: Callable[..., None] = print) -> Evaluated:
    """Run the code. Any error in it is raised as a `PartError`, with its line."""
    names, found = {"__name__": "my_parts", SOURCE: source, "print": printer}, Records()
    linecache.cache[source.file] = (0, None, source.text.splitlines(keepends=True), source.file)
    try:
        with _collecting(found):
            # A browser's Python runs with -OO, which would drop the user's asserts.
            exec(compile(source.text, source.file, "exec", dont_inherit=True, optimize=0), names)
    except (Exception, SystemExit) as error:
        raise blamed(error, source.file, source.file) from error
    return Evaluated(source, names, found)


evaluated = lru_cache(maxsize=16)(run_source)


def install(code: Evaluated, earlier: Evaluated | None = None) -> None:
    """List the code's parts in the engine's tables, in place of those of its `earlier` version."""
    if not any(code.parts.values()):
        advice = "put @glassnet.activation, @glassnet.loss or @glassnet.optimizer above a function"
        raise PartError(code.source.file, None, f"it defines no part: {advice}")
    for kind, parts in PARTS.items():
        parts.update(code.parts[kind])
        for name in earlier.parts[kind].keys() - code.parts[kind].keys() if earlier else ():
            parts.pop(name, None)
