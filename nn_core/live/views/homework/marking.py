"""The teacher's answers: hand-ins go into the store of uploads as one zip, and are marked."""

import base64
import io
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any, TypedDict, cast

from nn_core.homework.collecting import Pile, collect, members
from nn_core.homework.gradebook import Gradebook, Summary, as_csv
from nn_core.live.protocol.progress import File, Progress, file_answer
from nn_core.live.protocol.request import Answer, Parts, Request, Text, part
from nn_core.live.work.host import Host
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal

from .replaying import Replayer
from .scoring import mark_all

KIND = "hand-ins"
MOST_BYTES = 30_000_000  # of files together
_READING_BYTES = 40_000_000  # enough for the most files that are read


def add_files(host: Host, token: str, earlier: str, files: Iterable[tuple[str, bytes]]) -> str:
    """Keep files together with those of an `earlier` digest, and return the digest of them all."""
    try:
        content = io.BytesIO(host.uploads.get(token, earlier, KIND)[0].content)
    except Gone:
        content = io.BytesIO()
    # Files of the same name are all kept.
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(content, "a") as bundle:
        for name, file in files:
            if content.tell() + len(file) > MOST_BYTES:
                most = f"{MOST_BYTES // 10**6} MB"
                raise Refusal(f"the files must total {most} or less. For more, use glassnet grade")
            bundle.writestr(zipfile.ZipInfo(name[-200:]), file)
    digest = host.uploads.add(token, KIND, KIND, content.getvalue())
    if digest != earlier:
        host.uploads.drop(token, earlier, KIND)
    return digest


class _Files:
    """Pairs of a name, and content in base 64."""

    def check(self, value: Any) -> list[tuple[str, bytes]]:
        return [(Text().check(name), base64.b64decode(text)) for name, text in value]


class _Asked(Parts):
    files: list[tuple[str, bytes]] | None = part(_Files())


class Given(TypedDict):
    files: str | None  # the digest of all that have been given


class Marks(TypedDict):
    """A `Gradebook`."""

    title: str
    rows: list[dict[str, Any]]
    summaries: list[Summary]
    problems: list[tuple[str, str]]
    notes: list[str]


async def give(request: Request) -> Answer[Given]:
    """Take `files` from a published site, which has no uploader. With none, forget those given."""
    earlier, files = request.place.get("files"), _Asked(request).files
    if not files:
        request.host.uploads.drop(request.token, earlier, KIND)
        return Answer({"files": None})
    return Answer({"files": add_files(request.host, request.token, earlier, files)})


def _pile(bundle: bytes) -> Pile:
    return collect(members(zipfile.ZipFile(io.BytesIO(bundle))))


async def _marked(request: Request) -> Gradebook | Answer[Progress]:
    host = request.host
    try:
        upload, _ = host.uploads.get(request.token, request.place.get("files"), KIND)
    except Gone:
        raise Gone("the hand-ins are no longer in the server's memory. Upload them again") from None
    pile = await host.opened(upload, _READING_BYTES, _pile)
    return await mark_all(Replayer(host), pile)


async def marks(request: Request) -> Answer[Marks | Progress]:
    """Ask again while there is a `share`."""
    book = await _marked(request)
    return book if isinstance(book, Answer) else Answer(cast(Marks, vars(book)))


async def marks_file(request: Request) -> Answer[File | Progress]:
    book = await _marked(request)
    return book if isinstance(book, Answer) else file_answer("gradebook.csv", as_csv(book))
