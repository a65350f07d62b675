"""Which runs the server trains for browsers whose own Python is still loading.

A class mostly arrives at one link, whose run is trained once for all. But a class that reloads
arrives at as many runs as it has students, and most of those must wait for their own Python.
"""

from collections.abc import Hashable

from cachetools import TTLCache

from ..config.kinds import Switch
from ..live.address.place import EDIT, Place, parse, read_place
from ..live.protocol.request import Parts, Request, Text, part

MOST_RUNS = 8  # at once, besides the default runs of data sets and lessons
HELD_SECONDS = 60  # how long a run counts after someone last arrived at it
_FURTHER = ("sweep", "pin", "deal")  # parameters that stand for other runs than the default one


class _Asked(Parts):
    link: str = part(Text(), "")
    is_loading: bool = part(Switch(), False)
    begun: str | None = part(Text())  # the link at which the server last stood in for this view


def _work(place: Place) -> Hashable:
    return place.recipe.trained.key, *(tuple(place.own.get(name, ())) for name in _FURTHER)


class StandIn:
    def __init__(self) -> None:
        self._runs: TTLCache[Hashable, None] = TTLCache(MOST_RUNS, HELD_SECONDS)

    def takes(self, request: Request) -> bool:
        """Whether the server answers this request, or leaves it to the browser."""
        asked, place = _Asked(request), request.place
        work = _work(place)
        # All of a run's frames come from one training, since browsers round differently.
        if asked.begun is not None and _work(read_place(asked.begun, request.host.lessons)) == work:
            return True
        if not asked.is_loading:
            return False
        if place.recipe.trained.config == place.defaults and not place.own.keys() & set(_FURTHER):
            return True
        is_edit = any(name.startswith(EDIT) for name in parse(asked.link))  # one student's own
        if work not in self._runs and (is_edit or len(self._runs) >= MOST_RUNS):
            return False
        self._runs[work] = None
        return True
