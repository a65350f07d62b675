"""The pinned runs and the current one, each labelled by how it differs from the others."""

from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, NotRequired, TypedDict

from nn_core.arrays import Array
from nn_core.config import SETTINGS, ceilings
from nn_core.config.controls import SLIDERS
from nn_core.config.kinds import Choice, Switch
from nn_core.config.presets import DEFAULTS
from nn_core.live.address.place import query, read_place
from nn_core.live.address.recipe import Recipe
from nn_core.live.protocol import sentence
from nn_core.live.protocol.progress import Consent, Download, file_answer, needs_consent, unfinished
from nn_core.live.protocol.request import Answer, Parts, Request, part
from nn_core.live.running.live_run import LiveRun
from nn_core.live.running.run_summary import (
    FORMATS,
    NO_POINTS,
    NO_TABLE,
    Fact,
    csv_notes,
    data_name,
    facts,
    picture,
    portrait,
    side_by_side,
)
from nn_core.live.running.shown import is_raw
from nn_core.live.work.scheduler import BULK, ERRANDS, NOW, SLICES
from nn_core.live.work.uploads import Gone
from nn_core.refusal import Refusal
from nn_core.runs import Run
from nn_core.runs.sweeps import results_csv

from .report import Report, report
from .report_tables import Entry


class _Asked(Parts):
    kind: str = part(Choice(FORMATS), "csv")
    report: bool = part(Switch(), False)  # for the Report view, which has only the pinned runs


class Pins(TypedDict):
    runs: list[dict[str, Any]]
    title: str
    raw: bool
    done: bool
    share: float
    seconds: float
    consent: NotRequired[bool]
    lacking: NotRequired[list[str]]
    report: NotRequired[Report]  # if it was asked for, once every run is trained


@dataclass
class _Card:
    letter: str
    recipe: Recipe
    notes: list[str]
    given: list[str] = field(default_factory=list)  # the address's pins that mean this recipe
    live: LiveRun | None = None  # None if it cannot be trained, and its notes then say why
    lines: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)  # its album, if the browser must give it again


def _shown(request: Request) -> list[_Card]:
    place = request.place
    cards: dict[Recipe, _Card] = {}
    for text in place.own.get("pin", [])[: ceilings.MOST_PINS]:
        pinned = read_place(text)
        card = _Card(ascii_uppercase[len(cards)], pinned.recipe, list(pinned.notes))
        cards.setdefault(pinned.recipe, card).given.append(text)
    if not _Asked(request).report:
        cards.setdefault(place.recipe, _Card(ascii_uppercase[len(cards)], place.recipe, []))
    return list(cards.values())


def _tell_apart(cards: list[_Card]) -> list[str]:
    """Give each card its lines of description, and return the names of the settings that differ."""
    told = [facts(card.recipe, card.live.own if card.live else None) for card in cards]
    seen: dict[str, dict[Fact, None]] = {}
    for each in told:
        for name, fact in each.items():
            seen.setdefault(name, {})[fact] = None
    # Settings that are a data set's defaults need no line: naming the data set implies them.
    implied = set(SETTINGS) - {"dataset", *SLIDERS}
    for config in (card.recipe.config for card in cards):
        implied -= set(config.differences(DEFAULTS[config.dataset]))
    names = [n for n in seen if n not in implied and len({fact.value for fact in seen[n]}) > 1]
    for card, each in zip(cards, told, strict=True):
        off = ["off"] if card.recipe.config.off else []  # its score depends on them
        for name in dict.fromkeys([*(names or SLIDERS), *off]):
            if name in each:
                fact = each[name]
                alike = [other for other in seen[name] if other.text == fact.text]
                version = f" (version {alike.index(fact) + 1})" if len(alike) > 1 else ""
                card.lines.append(f"{fact.label}: {fact.text}{version}")
    # A column may be chosen by name in one recipe, and automatically in another.
    for at, card in enumerate(cards):
        if first := next((other for other in cards[:at] if other.lines == card.lines), None):
            card.lines.append(f"The same as {first.letter}, with its columns chosen another way")
    return names or list(SLIDERS)


async def _open(request: Request) -> tuple[list[_Card], list[str]]:
    cards = _shown(request)
    for card in cards:
        try:
            live = await LiveRun.open(request.host, request.token, card.recipe, NOW)
            if live.is_empty:
                raise Refusal(NO_POINTS)
            card.live = live
        except Gone as error:
            card.lacking = error.lacking
            card.notes.append(sentence(error if error.lacking else NO_TABLE))
        except Refusal as error:
            card.notes.append(sentence(error))
    return cards, _tell_apart(cards)


def _with_lacking(reply: Answer[Any], cards: list[_Card]) -> Answer[Any]:
    if lacking := [digest for card in cards for digest in card.lacking]:
        return Answer(reply.header | {"lacking": lacking}, reply.arrays)
    return reply


def _training(cards: list[_Card]) -> list[LiveRun]:
    return [card.live for card in cards if card.live and not card.live.is_trained]


def _progress(request: Request, cards: list[_Card]) -> tuple[float, float]:
    """The share that is done, and about how many seconds the rest takes."""
    whole = sum(c.live.seconds_for(c.recipe.config.steps) for c in cards if c.live)
    left = [live.seconds_for(live.recipe.config.steps - live.step) for live in _training(cards)]
    workers = request.host.scheduler.lanes[SLICES].size
    return 1 - sum(left) / (whole or 1), max([sum(left) / workers, *left])


async def _work(request: Request, cards: list[_Card]) -> Answer[Consent] | None:
    """Train until a reply is due, unless the work is so long that the visitor must first agree."""

    async def train(live: LiveRun, seconds: float) -> None:
        await live.reach(len(live.stops), BULK, seconds)

    asked = needs_consent(request, _progress(request, cards)[1])
    if not asked:
        await side_by_side(request.host, SLICES, _training(cards), train)
    return asked


def _title(cards: list[_Card]) -> str:
    names = [data_name(card.recipe, card.live.own) for card in cards if card.live]
    return " · ".join(dict.fromkeys(names))


async def pins(request: Request) -> Answer[Pins]:
    """Every card, with its curves as far as they have got. Ask until they are `done`."""
    (cards, _), raw = await _open(request), is_raw(request.place)
    waits, runs, pictures = await _work(request, cards), [], dict[str, Array]()
    finished = list[Entry]()
    is_done = not _training(cards)
    for at, card in enumerate(cards):
        run: dict[str, Any] = {"letter": card.letter, "lines": card.lines, "notes": card.notes}
        run |= {"link": query(card.recipe.parameters()), "given": card.given}
        runs.append(run)
        if not (live := card.live):
            continue
        (scene, arrays), shown = live.scene, live.frames[-1].arrays
        part = scene["judgedOn"]
        history = [[s.step, s.train_loss, getattr(s, f"{part}_loss")] for s in live.run.history]
        run.update(judgedOn=part, scene=scene, history=history, steps=card.recipe.config.steps)
        if live.is_trained:
            result = await live.inspect(portrait)
            shown = result.arrays
            finished.append(Entry(card.letter, live, result))
            run.update(outcome=result.run.outcome, divergedAt=result.run.diverged_at)
        pictures.update(picture(shown, raw, at))
        if "points" in arrays:
            pictures[f"{at}.points"] = arrays["points"]
    share, seconds = _progress(request, cards)
    header = Pins(
        runs=runs, title=_title(cards), raw=raw, done=is_done, share=share, seconds=seconds
    )
    if waits:
        header["consent"] = True
    if _Asked(request).report and is_done and 0 < len(finished) == len(cards):
        header["report"], arrays = await report(request, finished)
        pictures |= arrays
    return _with_lacking(Answer(header, pictures), cards)


def _figure(runs: list[Run], labels: list[str], title: str, kind: str) -> bytes:
    from nn_core.figures import render
    from nn_core.figures.comparison import curves_figure

    return render(lambda: curves_figure(runs, labels, title), kind)


async def file(request: Request) -> Answer[Download]:
    """The results of the runs that can be trained, as one `kind` of file."""
    cards, names = await _open(request)
    return _with_lacking(await _file(request, cards, names), cards)


async def _file(request: Request, cards: list[_Card], names: list[str]) -> Answer[Download]:
    kind = _Asked(request).kind
    if asked := await _work(request, cards):
        return asked
    if _training(cards):
        return unfinished(*_progress(request, cards))
    found = [(c, c.live.own, await c.live.inspect(portrait)) for c in cards if c.live]
    if not found:
        lacking = [digest for card in cards for digest in card.lacking]
        raise Gone(cards[0].notes[-1], lacking) if lacking else Refusal(cards[0].notes[-1])
    runs = [result.run for *_, result in found]
    if kind == "csv":
        about = [{"run": c.letter} | csv_notes(c.recipe, own, result) for c, own, result in found]
        text = results_csv(runs, [name for name in names if name in SETTINGS], about)
        return file_answer("results.csv", text.encode())
    labels, title = [f"{card.letter}. {', '.join(card.lines)}" for card, *_ in found], _title(cards)
    recipes = [part for card in cards for part in (card.recipe.table.digest, card.recipe.key)]
    key = (*recipes, *labels, title, kind)
    content = await request.host.once(key, _figure, runs, labels, title, kind, lane=ERRANDS)
    return file_answer(f"results.{kind}", content)
