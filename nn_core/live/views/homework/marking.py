"""The teacher's answers: hand-ins go into the store of uploads as one zip, and are marked.

A visitor may also have one roster there: their course site's gradebook, which no address names.
"""

import base64
import io
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any, TypedDict, cast

from nn_core.config.kinds import Switch
from nn_core.homework.collecting import Pile, collect, members
from nn_core.homework.gradebook import Gradebook, Summary, as_csv
from nn_core.homework.roster import Ambiguous, candidates, id_column, read_roster
from nn_core.homework.roster_file import check_size
from nn_core.homework.roster_marks import Score, scores_of, with_marks
from nn_core.live.protocol import sentence
from nn_core.live.protocol.progress import File, Progress, file_answer
from nn_core.live.protocol.request import Answer, Parts, Request, Text, part
from nn_core.live.work.host import Host
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal
from nn_core.tables.wording import counted

from .replaying import Replayer
from .scoring import mark_all

KIND = "hand-ins"
ROSTER = "gradebook"
MOST_BYTES = 30_000_000  # of files together
_READING_BYTES = 40_000_000  # enough for the most files that are read
_ROSTER_GROWTH = 30  # bytes of memory for each byte of a roster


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


def _rosters(host: Host, token: str) -> list[str]:
    return [digest for kind, digest in host.uploads.keep(token) if kind == ROSTER]


def _forget_rosters(host: Host, token: str, but: str = "") -> None:
    for digest in set(_rosters(host, token)) - {but}:
        host.uploads.drop(token, digest, ROSTER)


def set_roster(host: Host, token: str, name: str, content: bytes) -> None:
    """Keep a roster in place of any earlier one."""
    check_size(content)
    _forget_rosters(host, token, but=host.uploads.add(token, ROSTER, name[-200:], content))


class _Files:
    """Pairs of a name, and content in base 64."""

    def check(self, value: Any) -> list[tuple[str, bytes]]:
        return [(Text().check(name), base64.b64decode(text)) for name, text in value]


class _Asked(Parts):
    files: list[tuple[str, bytes]] | None = part(_Files())
    for_roster: bool = part(Switch(), False)  # the request is about the roster
    roster: str = part(Text(64), "")  # the digest of the one that the page shows
    id_column: str = part(Text(), "")  # as chosen for that one


class Given(TypedDict):
    files: str | None  # the digest of all that have been given


class Marks(TypedDict):
    """A `Gradebook`."""

    title: str
    rows: list[dict[str, Any]]
    summaries: list[Summary]
    problems: list[tuple[str, str]]
    notes: list[str]


class RosterReport(TypedDict, total=False):
    """It is empty if there is no roster."""

    roster: str  # its digest
    name: str
    fault: str  # why it cannot be used
    choices: list[tuple[str, str]]  # the columns that have IDs, each with a label
    idColumn: str  # the one in use, if there is a file to download
    sentences: list[str]
    lists: list[tuple[str, list[str]]]


async def give(request: Request) -> Answer[Given]:
    """Take `files` from a published site, which has no uploader. With none, forget those given.

    Forgetting the hand-ins forgets the roster too.
    """
    earlier, asked = request.place.get("files"), _Asked(request)
    if not (files := asked.files):
        _forget_rosters(request.host, request.token)
    if asked.for_roster:
        if files:
            set_roster(request.host, request.token, *files[0])
        return Answer({"files": earlier or None})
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


def _filled(
    content: bytes, title: str, scores: tuple[Score, ...], chosen: str
) -> tuple[RosterReport, bytes]:
    """What to say of a roster, and the roster with its marks if they can be added."""
    try:
        roster = read_roster(content)
        if not scores:
            students = counted(len(roster.students), "student")
            return {"sentences": [f"It lists {students}. Add their hand-ins to mark them."]}, b""
        found = candidates(roster, (each.student for each in scores))
    except Refusal as error:
        return {"fault": sentence(error)}, b""
    hand_ins = counted(len(scores), "hand-in")
    choices = {roster.columns[at]: f"matches {len(found[at]):,} of {hand_ins}" for at in found}
    report: RosterReport = {"choices": [(name, f"{name}: {n}") for name, n in choices.items()]}
    try:
        column = id_column(roster, found, chosen if chosen in choices else "")
    except Ambiguous:
        question = "More than one column could hold the students' IDs. Choose the one to use."
        return report | {"sentences": [question]}, b""
    content, sentences, lists = with_marks(roster, title, scores, found, column)
    report |= {"idColumn": roster.columns[column], "sentences": sentences, "lists": lists}
    return report, content


async def _roster(
    request: Request, digest: str, book: Gradebook | None
) -> tuple[RosterReport, bytes]:
    upload, name = request.host.uploads.get(request.token, digest, ROSTER)
    asked, memory = _Asked(request), _ROSTER_GROWTH * upload.length
    given = (book.title, scores_of(book)) if book else ("", ())
    chosen = asked.id_column if asked.roster == digest else ""
    report, content = await request.host.opened(upload, memory, _filled, *given, chosen)
    return report | {"roster": digest, "name": name}, content


async def _roster_report(request: Request) -> Answer[RosterReport | Progress]:
    if not (digests := _rosters(request.host, request.token)):
        return Answer(RosterReport())
    try:
        book = await _marked(request)
    except Refusal:  # there are no hand-ins to use, as the page says already
        book = None
    if isinstance(book, Answer):
        return book
    return Answer((await _roster(request, digests[0], book))[0])


async def marks(request: Request) -> Answer[Marks | RosterReport | Progress]:
    """Ask again while there is a `share`."""
    if _Asked(request).for_roster:
        return await _roster_report(request)
    book = await _marked(request)
    return book if isinstance(book, Answer) else Answer(cast(Marks, vars(book)))


async def marks_file(request: Request) -> Answer[File | Progress]:
    book = await _marked(request)
    if isinstance(book, Answer):
        return book
    if not (digest := _Asked(request).roster):
        return file_answer("gradebook.csv", as_csv(book))
    report, content = await _roster(request, digest, book)
    if not content:
        raise Refusal(report.get("fault") or report["sentences"][0])
    return file_answer(report["name"], content)
