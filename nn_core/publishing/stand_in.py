"""Which runs the server trains for browsers whose own Python is still loading.

They are those that a published site records: the default runs of data sets and lessons. Browsers
round differently, so another run might not be the one that its student goes on to save or pin.
"""

from ..config.kinds import Switch
from ..live.address.place import read_place
from ..live.protocol.request import Parts, Request, Text, part

_FURTHER = ("sweep", "pin", "deal")  # parameters that stand for other runs than the default one


class _Asked(Parts):
    is_loading: bool = part(Switch(), False)
    begun: str | None = part(Text())  # the link at which the server last stood in for this view


def stands_in(request: Request) -> bool:
    """Whether the server answers this request, or leaves it to the browser."""
    asked, place = _Asked(request), request.place
    run = place.recipe.trained
    is_own = run.table.digest and not place.lesson
    if run.config != place.defaults or is_own or place.own.keys() & set(_FURTHER):
        return False
    if asked.is_loading or asked.begun is None:
        return asked.is_loading
    return read_place(asked.begun, request.host.lessons).recipe.trained == run  # so it finishes
