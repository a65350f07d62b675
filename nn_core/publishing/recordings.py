"""Answers recorded at publishing time, so that a site can play while Python is still loading."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from ..config.presets import DEFAULTS, PRESETS
from ..exercises.content import Exercises
from ..lessons.content import Lesson
from ..live import Host, answer
from ..live.address.place import query, read_place
from ..live.address.visible_controls import LOOKS
from ..live.protocol.wire import unpack
from ..live.running.live_run import LiveRun
from ..live.running.pretrained import FILMED
from ..live.views.forms import OFFERED
from ..live.views.train.one_file import looks, record
from ..live.work.scheduler import BULK
from .in_browser import site_host
from .packages import Files
from .runtime import compressed

# Parameters that views act on by themselves. static/site/replay.js fits a recording to them.
_LOOKS = sorted(set(LOOKS) - {"weights", "race"})  # the answers depend on those two
PASSIVE = ("at", "part", "stage", "embed", "embed_options", *_LOOKS)
_FORMS = ("train-page", "compare-page", "draw-page", "lessons-page", "teach-page")
_USUAL_VIEWS = (*_FORMS, "walk", "lessons", "glossary")  # for each link of the Train page


def _default_links() -> list[str]:
    return [read_place(f"dataset={name}").link for name in OFFERED]


def _train_links() -> Iterator[str]:
    """The usual links to each data set's default run, and to each preset that is pretrained."""
    defaults = _default_links()
    yield from ("", *defaults, *(f"dataset={name}" for name in OFFERED))
    recorded = {*DEFAULTS.values(), *FILMED}
    yield from (f"preset={name}" for name in PRESETS if PRESETS[name] in recorded)
    yield from (f"{link}&projector=1" for link in ("", *defaults))
    yield from (f"{link}&set_dataset={name}" for link in defaults for name in OFFERED)


class _Recorder:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.files: Files = {}
        self.links: dict[str, list[str]] = defaultdict(list)  # by their standard form
        self.answers: dict[str, dict[str, str]] = defaultdict(dict)  # each view's file, likewise

    def _keep(self, link: str, view: str, content: bytes) -> None:
        name = self.answers[link][view] = f"{hashlib.sha256(content).hexdigest()[:12]}.bin"
        if name not in self.files:
            self.files[name] = compressed(content)

    async def _whole(self, view: str, link: str) -> bytes:
        """Ask a view repeatedly until its work is done, and return its last answer."""
        while True:
            reply = await answer({"view": view, "link": link}, self.host)
            if not {"share", "unfinished"} & set(unpack(reply)[0]):
                return reply

    async def add(self, link: str, *views: str, plays: bool = True, finished: str = "") -> None:
        """Record each view's first answer, the last of `finished`, and a run that `plays`."""
        place = read_place(link, self.host.lessons)
        is_new = place.link not in self.links
        self.links[place.link] += {link, place.link} - set(self.links[place.link])
        if not is_new:
            return
        for view in ("place", *views):
            self._keep(place.link, view, await answer({"view": view, "link": link}, self.host))
        if finished:
            self._keep(place.link, finished, await self._whole(finished, link))
        if plays and not place.config.source.is_own:
            live = await LiveRun.open(self.host, "", place.recipe, BULK)
            self._keep(place.link, "run", await record(live, place))
            if place.get("tab") == "landscape":
                self._keep(place.link, "landscape", await self._whole("landscape", link))
            for other in looks(live, place).values():
                await self.add(other.link, *views)


async def _compare_and_draw(recorder: _Recorder, link: str) -> None:
    """A sweep's scores are left to the browser, as a cell must equal the run that it opens.

    With images, an answer may ask for time to train, which only the browser can judge.
    """
    add, start = partial(recorder.add, plays=False), f"{link}&view=".lstrip("&")
    has_images = read_place(link).config.source.kind == "images"
    await add(f"{start}pins", "compare-page")
    await add(f"{start}sweep", "compare-page", *[] if has_images else ["sweep-layout"])
    await add(f"{start}mistakes", "draw-page", finished="" if has_images else "mistakes")


async def _exercise_runs(recorder: _Recorder) -> None:
    """The run that each exercise opens with, which the built-in functions train at first."""
    listed = unpack(await answer({"view": "exercises"}, recorder.host))[0]
    for each in listed["exercises"]:
        await recorder.add(next(iter(each["links"].values())))
    await recorder.add(listed["free"]["examples"][0]["link"])


async def recordings(
    lessons: Mapping[str, Lesson], exercises: Exercises | None = None
) -> tuple[list[dict[str, Any]], Files]:
    """For each address, its links and each view's file; and those files."""
    recorder = _Recorder(site_host(lessons))
    if exercises:
        recorder.host.exercises = lambda: exercises
    await recorder.add("", *_USUAL_VIEWS, "exercises", "exercises-file")
    for link in _train_links():
        await recorder.add(link, *_USUAL_VIEWS)
    for link in ("", *_default_links()):
        await _compare_and_draw(recorder, link)
    for name, lesson in lessons.items():
        link, views = query({"lesson": [name]}), ("lessons-page", "lesson")
        await recorder.add(link, *views, "glimpse", plays=False)
        await recorder.add(f"{link}&projector=1", *views, plays=False)
        await recorder.add(f"{link}&guess=0&projector=1", *views)
        for guess in range(1, len(lesson.options) + 1):
            await recorder.add(f"{link}&guess={guess}", *views)
    await _exercise_runs(recorder)
    index = [
        {"links": sorted(links), "files": recorder.answers[link]}
        for link, links in recorder.links.items()
    ]
    return index, recorder.files
