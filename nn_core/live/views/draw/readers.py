"""The networks that read digits on the Draw page: the visitor's own, and the pretrained ones."""

from dataclasses import dataclass, replace
from typing import Any, TypedDict

import numpy as np

from nn_core.arrays import IN_BROWSER, Array
from nn_core.config.controls import layers_text
from nn_core.config.presets import DEFAULTS, PRESETS
from nn_core.datasets import Dataset
from nn_core.handwriting.answers import read_digit
from nn_core.handwriting.shipped import shipped_model
from nn_core.live.address.place import Place
from nn_core.live.protocol.progress import Consent, Progress, needs_consent, unfinished
from nn_core.live.protocol.request import Answer, Request
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.own_model import model_of
from nn_core.live.running.scenes import scenery_for
from nn_core.live.work.scheduler import BULK, HERE, SLICES
from nn_core.live.work.uploads import Gone
from nn_core.model import Model
from nn_core.refusal import Refusal
from nn_core.runs.scoring import switch_off

SHIPPED = {  # by preset
    "mnist": "Simple network",
    "mnist-best": "Dense network",
    "mnist-conv-best": "Convolutional network",
}
OWN = "own"
TEST_DIGITS = 10_000


class Ready(TypedDict):
    ready: bool


class Reading(TypedDict, total=False):
    name: str
    facts: str
    linear: bool
    answer: dict[str, Any]
    problem: str
    untrained: str


Opinion = tuple[Reading, Array]  # with each pixel's evidence as int8


@dataclass(frozen=True)
class Reader:
    """A network that reads digits. A pretrained one is only a name: workers have its weights."""

    id: str
    key: tuple[Any, ...]  # tells its weights from any others, in a cache
    own: Model | None = None
    note: str = ""
    problem: str = ""

    @property
    def name(self) -> str:
        return SHIPPED.get(self.id, "Your network")

    @property
    def is_ready(self) -> bool:
        return self.id != OWN or self.own is not None

    @property
    def model(self) -> Model:
        return self.own or shipped_model(self.id)

    @property
    def lane(self) -> str:
        """Where to run it. The visitor's stays in this process, as its weights are slow to send."""
        return HERE if self.id == OWN else SLICES


def mnist() -> Dataset:
    """The MNIST data set. Call it in a worker."""
    return scenery_for(DEFAULTS["mnist"], None).data


def _key(place: Place) -> tuple[Any, ...]:
    return "reader", place.recipe.key, place.marks.get("at")


def _trains_on_digits(place: Place) -> bool:
    return place.config.source is DEFAULTS["mnist"].source


async def _own(request: Request) -> Reader | None:
    place, host = request.place, request.host
    if digest := place.marks.get("model"):
        if IN_BROWSER:
            return Reader(OWN, (), problem="This link's model file needs the full app.")
        try:
            model, name = await model_of(host, request.token, digest)
            if not model.reads_digits:
                raise Refusal("it does not read digits")
        except Gone:
            problem = (
                "The server does not have your model file. A link never holds one, and it is "
                "deleted when the server restarts or you are away for about ten minutes. "
                "Upload it again, under “Open a model”."
            )
            return Reader(OWN, (), problem=problem)
        except Refusal as error:
            return Reader(OWN, (), problem=f"Your model file cannot be used: {error}.")
        step = "" if model.step is None else f"step {model.step:,}, "
        return Reader(OWN, (digest, model.config), model, f"{step}from {name}")
    if _trains_on_digits(place):
        return host.cache.get(_key(place)) or Reader(OWN, _key(place))
    return None


async def readers(request: Request) -> list[Reader]:
    """The networks, the visitor's first. Once trained, it replaces an identical pretrained one."""
    own = await _own(request)
    twin = own.own.config if own and own.own and not own.note else None
    shipped = [Reader(name, (name,)) for name in SHIPPED if PRESETS[name] != twin]
    return [own, *shipped] if own else shipped


async def train(request: Request) -> Answer[Ready | Progress | Consent]:
    """Train the address's run to where it is paused, or to its end. Ask until it is `ready`."""
    place, config = request.place, request.place.config
    if not _trains_on_digits(place):
        raise Refusal("this run is not on MNIST, so it cannot read digits")
    live = await LiveRun.open(request.host, request.token, place.recipe, BULK)
    count = live.frames_to(place.marks.get("at", config.steps))
    step = live.stops[count - 1]
    if live.count < count and not live.is_trained:
        if asked := needs_consent(request, live.seconds_for(step - live.step)):
            return asked
        await live.reach(count, BULK)
        if live.count < count and not live.is_trained:
            return unfinished(live.step / step, live.seconds_for(step - live.step))
    snapshot = live.run.snapshot
    if snapshot.step > step:  # someone has watched it further
        if asked := needs_consent(request, live.seconds_for(step)):
            return asked
        snapshot = await live.snapshot_at(step)
        if snapshot.step < step:
            return unfinished(snapshot.step / step, live.seconds_for(step - snapshot.step))

    note = f"paused at step {step:,} of {config.steps:,}" if step < config.steps else ""
    if snapshot.step < step:
        note = f"step {snapshot.step:,}, before it diverged"
    if snapshot is live.run.snapshot and live.run.kept is not snapshot:
        snapshot, note = live.run.kept, f"its best step, {live.run.kept.step:,}"
    network = switch_off(snapshot.network, config.off)
    model = replace(shipped_model("mnist"), config=config, network=network)
    request.host.cache[_key(place)] = Reader(OWN, _key(place), model, note)
    return Answer({"ready": True})


def _facts(reader: Reader) -> str:
    config, sizes = reader.model.config, reader.model.network.sizes
    layers = layers_text(sizes, len(config.conv)).replace("–", "-")
    layers = layers if config.conv else f"layers {layers}"
    facts = [layers if config.widths else "no hidden layer"]
    if config.train_size < 60_000 and not reader.model.own_data:
        facts.append(f"{config.train_size:,} training digits")
    if config.off:
        facts.append(f"{len(config.off):,} node{'s' * (len(config.off) > 1)} off")
    return ", ".join(filter(None, [*facts, reader.note]))


def opinion(reader: Reader, pixels: Array | None) -> Opinion:
    """A network's prediction and evidence, for static/draw/reading.js.

    If the network still needs `train`, the reading has `untrained` instead, which names its run.
    """
    header: Reading = {"name": reader.name, "facts": ""}
    nothing = np.zeros(784, np.int8)
    if not reader.is_ready:
        reason: Reading = (
            {"problem": reader.problem} if reader.problem else {"untrained": repr(reader.key)}
        )
        return header | reason, nothing
    model = reader.model
    header |= {"facts": _facts(reader), "linear": not model.config.widths}
    if pixels is None:
        return header, nothing
    try:
        reading = read_digit(model, pixels)
    except Refusal as error:
        return header | {"problem": f"No prediction: {error}."}, nothing
    evidence = np.nan_to_num(reading.evidence, posinf=0, neginf=0)
    # A few pixels may run off the scale, so that the rest can be seen.
    limit = float(np.percentile(np.abs(evidence[evidence != 0]), 97)) if evidence.any() else 1.0
    header["answer"] = {
        "probabilities": reading.probabilities,
        "calibrated": model.config.loss == "softmax",
        "winner": reading.winner,
        "rival": reading.rival,
        "lead": reading.lead,
        "forWinner": evidence[evidence > 0].sum(),
        "forRival": -evidence[evidence < 0].sum(),
        "limit": limit,
    }
    return header, np.rint(127 * (evidence / limit).clip(-1, 1)).astype(np.int8)
