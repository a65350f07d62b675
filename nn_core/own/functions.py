"""A user's function as the engine holds it, and the errors that it can cause."""

import hashlib
import linecache
import os
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from ..refusal import Refusal
from .uses import fingerprints

SOURCE = "__glassnet_source__"  # the global in which code that is run from text finds its `Source`


class Source(NamedTuple):
    """Python code as text: a file named on the command line, or what is in an editor."""

    file: str
    text: str
    folder: str = ""  # where a file is, so that it can import the modules beside it

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


class PartError(Refusal):
    """A mistake in a user's code. `line` is None if no one line is at fault."""

    def __init__(self, file: str, line: int | None, text: str) -> None:
        super().__init__(file, line, text)
        self.file, self.line, self.text = file, line, text

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.text}" if self.file else self.text

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this, in place of a traceback that is mostly Glassnet's own code."""
        return [str(self)]


def blamed(error: BaseException, file: str, label: str, line: int | None = None) -> PartError:
    """An exception, at the last line of the user's `file` that it passed through."""
    lines = [n for at, n in traceback.walk_tb(error.__traceback__) if at.f_code.co_filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        return PartError(label, error.lineno, f"{type(error).__name__}: {error.msg}")
    if isinstance(error, PartError) and error.file == label:
        return error
    # Python's own report adds such advice as "Did you mean: 'sums'?"
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    text = str(error) if isinstance(error, Refusal) else "".join(report.format_exception_only())
    return PartError(label, lines[-1] if lines else line, text.strip()[:1000])


def module_text(function: Callable[..., Any]) -> str:
    """The text of the file or notebook cell that defines a function, or "" if Python lacks it."""
    if source := function.__globals__.get(SOURCE):
        return str(source.text)
    linecache.checkcache(function.__code__.co_filename)
    return "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))


class OwnFunction:
    """One definition of a user's function. Two are equal if they come from the same code."""

    def __init__(self, function: Callable[..., Any], digest: str = "") -> None:
        self.function, self.name = function, function.__name__
        self.source: Source | None = function.__globals__.get(SOURCE)
        # Any other function may read variables that change unseen, so no two count as the same.
        self.digest = digest or (self.source.digest if self.source else os.urandom(6).hex())
        # An export needs these as they are now, before a file is edited or a cell is run again.
        self.text = module_text(function)
        self.fingerprints = {} if self.source else fingerprints(function)

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self.function(*arguments)
        except (Exception, SystemExit) as error:
            code = self.function.__code__
            found = blamed(error, code.co_filename, self._file, code.co_firstlineno)
            written = linecache.getline(code.co_filename, found.line or 0).strip()
            place = f"{self.name} failed at line {found.line}{f', `{written}`' * bool(written)}."
            text = found.text if self.source else f"{place} {found.text}"
            raise PartError(found.file, found.line, text) from error

    @property
    def _file(self) -> str:
        """The source's name, or that of a module beside it which defines the function."""
        file, source = self.function.__code__.co_filename, self.source
        return "" if not source else file if file == source.file else os.path.basename(file)

    def mistake(self, text: str) -> PartError:
        """An error in what the function returns, placed at its first line."""
        return PartError(self._file, self.function.__code__.co_firstlineno, text)

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"<{self.name}, code {self.digest}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Code that was run from text goes to a worker as that text, since the file may change."""
        if self.source:
            return _run_again, (self.source, self.name)
        return OwnFunction, (self.function, self.digest)


def _run_again(source: Source, name: str) -> OwnFunction:
    return import_module(f"{__package__}.files").evaluated(source).function(name)
