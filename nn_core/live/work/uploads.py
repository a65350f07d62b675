"""Visitors' own files: in memory only, within one budget, and freed soon after they have left.

A visitor is known by an unguessable token that their browser keeps. A file is named by a digest of
its content, which opens nothing without the token of someone who gave that file.
"""

import pickle
import time
import zlib
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from nn_core.config.table_choice import digest_of
from nn_core.refusal import Refusal

Result = TypeVar("Result")

BUDGET_MB = 300
KEPT_SECONDS = 12 * 60  # an open page is heard from every minute, so this outlasts 10 offline
AWAY_SECONDS = 3 * 60  # after so long unheard, a visitor's files make way if the server is full
IN_USE_SECONDS = 5  # a player asks for its table more often than this
MOST_FILES = 6  # of one kind for one visitor: five pinned, and one in use. The oldest makes way
_REMEDY = "Whoever runs it can raise the limit, with --upload-memory"


class Gone(Refusal):
    """The visitor has not uploaded this file, or it has been freed."""

    def __init__(self, problem: str = "", lacking: Collection[str] = ()) -> None:
        """`lacking` holds the digests of any albums, which their browser can give again."""
        super().__init__(problem)
        self.lacking = list(lacking)


def unpacked(packed: bytes) -> bytes:
    return zlib.decompressobj().decompress(packed)


@dataclass
class _Made:
    result: Any
    size: int
    used: float


class Upload:
    """A file, kept compressed, and what has been made of it, such as a prepared table."""

    opening = 0  # the most memory that has been set aside to open it
    refusal = ""  # why there was no memory to open it

    def __init__(
        self, digest: str, content: bytes, made: Mapping[Hashable, tuple[Any, int]] | None = None
    ) -> None:
        """`made` holds any results that are ready, each with its size."""
        self.digest, self.content = digest, content
        self.made = {key: _Made(*each, used=0) for key, each in (made or {}).items()}

    @classmethod
    def of(cls, content: bytes) -> "Upload":
        return cls(digest_of(content), content)

    @property
    def content(self) -> bytes:
        return unpacked(self.packed)

    @content.setter
    def content(self, content: bytes) -> None:
        self.packed = zlib.compress(content, 1)
        self.length, self.is_zip = len(content), content.startswith(b"PK")

    @property
    def size(self) -> int:
        return len(self.packed) + sum(made.size for made in self.made.values())

    @property
    def least_size(self) -> int:
        """Its size in bytes, not counting results that can be computed again."""
        return len(self.packed) or self.size

    def let_go(self) -> None:
        """Free the file's content, but keep the results made from it. `packed` is then empty."""
        self.packed, self.opening = b"", 0


@dataclass
class _Visitor:
    seen: float
    files: dict[tuple[str, str], str] = field(default_factory=dict)  # (kind, digest) -> file name
    latest: dict[str, str] = field(default_factory=dict)  # by kind, the digest last given or used


class Uploads:
    """All visitors' files. A new one is accepted only if every file held can still be opened."""

    def __init__(
        self,
        budget_mb: float = BUDGET_MB,
        on_free: Callable[[str], None] = lambda digest: None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.budget, self._on_free, self._clock = int(budget_mb * 1e6), on_free, clock
        self._files: dict[str, Upload] = {}  # a class that gives one file holds one copy
        self._visitors: dict[str, _Visitor] = {}
        self._set_aside = 0

    @property
    def held(self) -> int:
        return sum(upload.size for upload in self._files.values())

    def _fits(self, needed: int, upload: Upload | None, files: Collection[Upload]) -> bool:
        reserve = 0 if upload else max((each.opening for each in files), default=0)
        least = self._set_aside + sum(each.least_size for each in files)
        return least + needed + reserve <= self.budget

    def _clear_for(self, needed: int, upload: Upload | None) -> str:
        """Let unused files go, oldest first, until so many bytes fit; or say why they cannot."""
        since = self._clock() - AWAY_SECONDS
        present = [visitor for visitor in self._visitors.values() if visitor.seen > since]
        used = {digest for visitor in present for digest in visitor.latest.values()}
        staying = {each for each in self._files.values() if each.digest in used or each is upload}
        if self._fits(needed, upload, staying):
            while not self._fits(needed, upload, self._files.values()):
                self._forget(next(d for d, each in self._files.items() if each not in staying))
            return ""
        alone = needed + (len(upload.packed) if upload else 0)
        if alone > self.budget:
            return (
                f"this file needs about {alone / 1e6:,.0f} MB of memory to open, and this server "
                f"has {self.budget / 1e6:,.0f} MB for uploads. {_REMEDY}"
            )
        return (
            "the server is busy: its memory for uploads is full. Try a smaller file, or upload "
            f"this one again in a few minutes. {_REMEDY}"
        )

    def check(self, needed: int, upload: Upload | None = None) -> None:
        """Refuse what needs more bytes than can be freed, to keep a file or to open an `upload`."""
        if refusal := self._clear_for(needed, upload):
            raise Refusal(refusal)

    @contextmanager
    def working(self, needed: int, upload: Upload | None = None) -> Iterator[None]:
        """Set bytes aside for a while, or refuse. The app uses `make_room`, which can wait."""
        self.check(needed, upload)
        self._set_aside += needed
        try:
            yield
        finally:
            self._set_aside -= needed

    def make_room(self, upload: Upload, needed: int) -> bool:
        """Free the bytes needed to open a file, or return False while others are using them.

        A file for which waiting would not help is refused, and freed at once.
        """
        if needed > upload.opening and (refusal := self._clear_for(needed, upload)):
            upload.refusal = upload.refusal or refusal
            upload.let_go()
        if upload.refusal:
            raise Refusal(upload.refusal)
        upload.opening = max(upload.opening, needed)
        lacking, since = self.held + needed - self.budget, self._clock() - IN_USE_SECONDS
        spare = [(each, key) for each in self._files.values() if each.packed for key in each.made]
        is_anyone_busy = False
        for each, key in sorted(spare, key=lambda pair: pair[0].made[pair[1]].used):
            if lacking <= 0:
                break
            if each is upload or each.made[key].used < since:
                lacking -= each.made.pop(key).size
            else:
                is_anyone_busy = True
        return lacking <= 0 or not is_anyone_busy

    def remember(self, upload: Upload, key: Hashable, result: Result) -> Result:
        sizes: list[int] = []
        rest = pickle.dumps(result, 5, buffer_callback=lambda part: sizes.append(part.raw().nbytes))
        upload.made[key] = _Made(result, len(rest) + sum(sizes), self._clock())
        return result

    def recall(self, upload: Upload, key: Hashable) -> Any:
        upload.made[key].used = self._clock()
        return upload.made[key].result

    def add(self, token: str, kind: str, name: str, content: bytes | Upload) -> str:
        """Keep a file for a visitor, and return its digest. `Upload.of` can be done beforehand."""
        upload = content if isinstance(content, Upload) else Upload.of(content)
        digest = upload.digest
        kept = self._files.get(digest)
        if not (kept and kept.packed):
            self.check(upload.size)
            kept = self._files.setdefault(digest, upload)
            kept.packed, kept.refusal = upload.packed, ""
        visitor = self._visitors.setdefault(token, _Visitor(self._clock()))
        files, visitor.latest[kind] = visitor.files, digest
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
            raise Gone(f"the server does not have your {kind}: upload the file again")
        self._visitors[token].latest[kind] = digest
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
            self._forget(digest)

    def _forget(self, digest: str) -> None:
        del self._files[digest]
        for visitor in self._visitors.values():
            for key in [key for key in visitor.files if key[1] == digest]:
                del visitor.files[key]
        self._on_free(digest)
