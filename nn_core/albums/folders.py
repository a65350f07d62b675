"""What a picture's path says: its class, its part of the split and its burst.

The browser is sent these patterns, so they must mean the same in JavaScript. Both ignore case.
"""

from collections.abc import Collection

from ..datasets.splitting import TEST, TRAINING, VALIDATION
from .album import UNSPLIT

PICTURE = r"\.(jpe?g|jfif|png|webp|bmp|gif|tiff?|avif|hei[cf])$"
HIDDEN = r"(^|/)(\.[^/]|__MACOSX/|Thumbs\.db$|desktop\.ini$)"  # left by an operating system
BURST = r"(?:^|/)burst-([1-9][0-9]{0,5})-[^/]*$"  # as a downloaded zip names a camera's frames

_PARTS = {
    **dict.fromkeys(("train", "training", "training_set"), TRAINING),
    **dict.fromkeys(("val", "valid", "validation"), VALIDATION),
    **dict.fromkeys(("test", "testing", "test_set"), TEST),
}

Route = tuple[str, ...]


def _inside(routes: dict[str, Route]) -> dict[str, Route]:
    """The routes without the outer folders, which hold only one folder of further folders."""
    while len({route[0] for route in routes.values() if route}) == 1 and any(
        len(route) > 1 for route in routes.values()
    ):
        routes = {folder: route[1:] for folder, route in routes.items()}
    return routes


def sort_folders(folders: Collection[str]) -> dict[str, tuple[str, int]]:
    """The class and the part of each folder that holds pictures, such as "signs/train/rock".

    A folder whose pictures belong to no class, such as "" for the top one, is left out.
    """
    routes = _inside({folder: tuple(filter(None, folder.split("/"))) for folder in folders})
    # A class of vehicles may be called train, but it has no test folder beside it.
    tops = {_PARTS.get(route[0].lower()) for route in routes.values() if route}
    has_classes = any(_PARTS.get(r[0].lower()) == TRAINING for r in routes.values() if len(r) > 1)
    if not (has_classes and tops & {TEST, VALIDATION}):
        return {folder: (route[0], UNSPLIT) for folder, route in routes.items() if route}
    places = {
        folder: (route[1], _PARTS[route[0].lower()])
        for folder, route in routes.items()
        if len(route) > 1 and route[0].lower() in _PARTS
    }
    # Many data sets have only train and val, and then mean the second for testing.
    val = VALIDATION if any(part == TEST for _, part in places.values()) else TEST
    return {
        key: (name, val if part == VALIDATION else part) for key, (name, part) in places.items()
    }
