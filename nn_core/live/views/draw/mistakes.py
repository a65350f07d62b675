"""A network's predictions for the test set: the confusion matrix, and one cell's digits."""

from typing import Any

from nn_core.arrays import Array
from nn_core.config.kinds import Choice, Number, Several
from nn_core.handwriting.answers import Marks, mark
from nn_core.live.protocol.request import Answer, Request
from nn_core.live.work.scheduler import ERRANDS, NOW, PLAYBACK, SLICES, Job
from nn_core.refusal import Refusal

from .readers import OWN, SHIPPED, TEST_DIGITS, Reader, Reading, mnist, opinion, readers

PAGE = 30  # digits shown at a time

_SLICE_ROWS = 250  # what one time slice allows for the shipped convolutional network
_MOST_SENT_WEIGHTS = 1_000_000  # a larger model goes to a worker once, not with every slice
_CHOICES = {
    "reader": (Choice({name: name for name in (OWN, *SHIPPED)}), OWN),
    "cell": (Several(Number(0, 9, whole=True), 2, least=2), ()),  # true and predicted digit
    "nth": (Number(1, TEST_DIGITS, whole=True), 1),  # which of the cell's digits is explained
}


class Mistakes(Reading, total=False):
    """Until the network is ready, this holds only its `Reading`, which says why it is not."""

    names: dict[str, str]
    reader: str
    notes: list[str]
    share: float
    matrix: Array
    cell: tuple[int, ...]
    reading: Reading
    total: int
    first: int
    chosen: int
    page: int
    digits: list[dict[str, Any]]


def _mark(reader: Reader, rows: slice) -> Marks:
    return mark(reader.model, mnist().x_test[rows], mnist().y_test[rows])


def _pixels(rows: Array) -> Array:
    return mnist().x_test[rows]


class _Marking(Job):
    marks: Marks | None = None

    @property
    def count(self) -> int:
        return len(self.marks.truths) if self.marks else 0

    @property
    def size(self) -> int:
        return 24 * self.count

    def take(self, result: Marks) -> None:
        self.marks = self.marks.joined(result) if self.marks else result


async def _marking(request: Request, reader: Reader) -> _Marking:
    job = request.host.job(("marks", *reader.key), _Marking)
    weights = sum(layer.size for layer in reader.own.network.weights) if reader.own else 0
    rows, lane = (TEST_DIGITS, ERRANDS) if weights > _MOST_SENT_WEIGHTS else (_SLICE_ROWS, SLICES)

    def call() -> tuple[Any, ...] | None:
        is_due = job.count < TEST_DIGITS
        return (_mark, reader, slice(job.count, job.count + rows)) if is_due else None

    await request.host.work(job, call, PLAYBACK, lane)
    return job


async def mistakes(request: Request) -> Answer[Mistakes]:
    """Ask again while the reply gives the `share` of the digits that have been predicted."""
    host, (choices, notes) = request.host, request.place.choices(_CHOICES)
    everyone = await readers(request)
    reader = next((each for each in everyone if each.id == choices["reader"]), everyone[0])
    names = {each.id: each.name for each in everyone}
    header: Mistakes = {"names": names, "reader": reader.id, "notes": notes}
    if reader.id == OWN and request.place.is_sealed and "model" not in request.place.marks:
        problem = "This run's test set is hidden until you press Reveal on the Train page."
        return Answer(header | {"problem": problem})
    if not reader.is_ready:
        return Answer({**header, **opinion(reader, None)[0]})
    try:
        job = await _marking(request, reader)
    except Refusal as error:
        return Answer(header | {"problem": f"No predictions: {error}."})
    if job.marks is None or job.count < TEST_DIGITS:
        return Answer(header | {"share": job.count / TEST_DIGITS})

    marks = job.marks
    rows = marks.surest_first(choices["cell"])
    chosen = max(min(choices["nth"], len(rows)) - 1, 0)
    first = chosen - chosen % PAGE
    shown = rows[first : first + PAGE]
    pixels = await host.once(("digits", shown.tobytes()), _pixels, shown, patience=NOW)
    explained = pixels[chosen - first] if len(rows) else None
    reading, evidence = await host.scheduler.run(opinion, reader, explained, lane=reader.lane)
    columns = shown, marks.truths[shown], marks.answers[shown], marks.confidence[shown]
    header |= {"matrix": marks.matrix, "cell": choices["cell"], "reading": reading}
    header |= {"total": len(rows), "first": first, "chosen": chosen, "page": PAGE}
    header["digits"] = [
        dict(zip(("row", "truth", "answer", "confidence"), digit, strict=True))
        for digit in zip(*columns, strict=True)
    ]
    return Answer(header, {"digits": pixels, "evidence": evidence})
