"""Visitors' own files: in memory only, within one budget, and freed soon after they have left.

A visitor is known by an unguessable token that their browser keeps. A file is named by a digest of
its content, which opens nothing without the token of someone who gave that file.
"""

import hashlib
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

BUDGET_MB = 300  # with all else that a class needs, the server then stays under 690 MB
KEPT_SECONDS = 12 * 60  # an open page is heard from every minute, so this outlasts 10 offline
MOST_FILES = 6  # of one kind for one visitor: five pinned, and one in use. The oldest makes way
_MOST_MADE = 6


class Gone(ValueError):
    """The visitor has not given this file, or it has been freed."""


@dataclass(eq=False)
class Upload:
    digest: str
    content: bytes
    made: LRUCache[Hashable, tuple[Any, int]] = field(default_factory=lambda: LRUCache(_MOST_MADE))

    @property
    def size(self) -> int:
        """With what has been made of it, such as a prepared table."""
        return len(self.content) + sum(size for _, size in self.made.values())


@dataclass
class _Visitor:
    seen: float
    files: dict[tuple[str, str], str] = field(default_factory=dict)  # (kind, digest) -> file name


class Uploads:
    def __init__(
        self,
        budget_mb: float = BUDGET_MB,
        on_free: Callable[[str], None] = lambda digest: None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.budget, self._on_free, self._clock = int(budget_mb * 1e6), on_free, clock
        self._files: dict[str, Upload] = {}  # a class that gives one file holds one copy
        self._visitors: dict[str, _Visitor] = {}
        self._working = 0

    @property
    def held(self) -> int:
        return sum(upload.size for upload in self._files.values())

    def check(self, needed: int, upload: Upload | None = None) -> None:
        """Refuse whatever needs more bytes than are left, to keep a file or to open an `upload`."""
        alone = needed + (len(upload.content) if upload else 0)
        remedy = "Whoever runs it can raise the limit, with --upload-memory"
        if alone > self.budget:
            raise ValueError(
                f"this file needs about {alone / 1e6:,.0f} MB of memory to open, and this server "
                f"has {self.budget / 1e6:,.0f} MB for uploads. {remedy}"
            )
        # What was made of a file can be made again. Only the latest is likely to be in use.
        for each in self._files.values():
            while self._lacks(needed) and len(each.made) > (each is not upload):
                each.made.popitem()
        if self._lacks(needed):
            raise ValueError(
                "the server is busy: its memory for uploads is full. Try a smaller file, or "
                f"again in a few minutes. {remedy}"
            )

    def _lacks(self, needed: int) -> bool:
        return self.held + self._working + needed > self.budget

    @contextmanager
    def working(self, needed: int, upload: Upload | None = None) -> Iterator[None]:
        """Set bytes aside while a file is being opened."""
        self.check(needed, upload)
        self._working += needed
        try:
            yield
        finally:
            self._working -= needed

    def add(self, token: str, kind: str, name: str, content: bytes) -> str:
        """Keep a file for a visitor, and return its digest."""
        digest = hashlib.sha256(content).hexdigest()[:20]
        if digest not in self._files:
            self.check(len(content))
            self._files[digest] = Upload(digest, content)
        files = self._visitors.setdefault(token, _Visitor(self._clock())).files
        files.pop((kind, digest), None)
        files[kind, digest] = name
        for old in [each for each in files if each[0] == kind][:-MOST_FILES]:
            del files[old]
        self.keep(token)
        self.free()
        return digest

    def get(self, token: str, digest: str, kind: str) -> tuple[Upload, str]:
        """A visitor's file, and the name under which they gave it."""
        name = self.keep(token).get((kind, digest))
        if name is None:
            raise Gone(f"the server does not have your {kind}: give the file again")
        return self._files[digest], name

    def keep(self, token: str) -> dict[tuple[str, str], str]:
        """Note that a visitor is still here, and list their files."""
        visitor = self._visitors.get(token, _Visitor(0))
        visitor.seen = self._clock()
        return visitor.files

    def drop(self, token: str, digest: str, kind: str) -> None:
        self.keep(token).pop((kind, digest), None)
        self.free()

    def free(self) -> None:
        """Forget the visitors who have left, and every file that nobody holds."""
        since = self._clock() - KEPT_SECONDS
        self._visitors = {key: each for key, each in self._visitors.items() if each.seen > since}
        wanted = {digest for visitor in self._visitors.values() for _, digest in visitor.files}
        for digest in self._files.keys() - wanted:
            del self._files[digest]
            self._on_free(digest)
