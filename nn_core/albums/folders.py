"""What a picture's path says: its class, its part of the split and its burst.

The browser is sent these patterns, so they must mean the same in JavaScript. Both ignore case.
"""

import re
from collections.abc import Collection
from itertools import groupby

from ..datasets.splitting import TEST, TRAINING, VALIDATION
from .album import UNSPLIT

PICTURE = r"\.(jpe?g|jfif|png|webp|bmp|gif|tiff?|avif|hei[cf])$"
HIDDEN = r"(^|/)(\.[^/]|__MACOSX/|Thumbs\.db$|desktop\.ini$)"  # left by an operating system
BURST = r"(?:^|/)burst-([1-9][0-9]{0,5})-[^/]*$"  # as a downloaded zip names a camera's frames

_PARTS = {TRAINING: "train(ing)?", TEST: "test(ing)?", VALIDATION: "val(id|idation)?"}

Route = tuple[str, ...]


def _inside(routes: dict[str, Route]) -> dict[str, Route]:
    """The routes without the outer folders, which hold only one folder of further folders."""
    while len({route[0] for route in routes.values() if route}) == 1 and any(
        len(route) > 1 for route in routes.values()
    ):
        routes = {folder: route[1:] for folder, route in routes.items()}
    return routes


def _route(folder: str) -> Route:
    """Unpacking often doubles a folder, as in train/train/cats. It then counts once."""
    names = list(filter(None, folder.split("/")))
    outer = [name for name, _ in groupby(names[:-1])]  # the last may be a class called train
    return (*outer, *names[-1:])


def _part(name: str) -> int:
    """The part that a folder's name speaks of, as in "test", "seg_test" or "Testing Data"."""
    for part, word in _PARTS.items():
        if re.search(f"(?<![a-z]){word}(set|data)?(?![a-z])", name.lower()):
            return part
    return UNSPLIT


def _parts_first(routes: Collection[Route]) -> dict[str, int]:
    """The part of each top folder, if those are parts with a folder for each class; or else {}."""
    inner = {route[0]: set[Route]() for route in routes}
    for route in routes:
        inner[route[0]].add(route[1:2])
    # A class of vehicles may be called train, but it holds its pictures itself.
    parts = {top: _part(top) for top in inner if inner[top] != {()}}
    named = {top: part for top, part in parts.items() if part != UNSPLIT}
    has_classes = any(len(inner[top] - {()}) > 1 for top in named)
    if not (has_classes or len(named) > 1):
        return {}
    if TRAINING in named.values():
        return named
    return {top: named.get(top, TRAINING) for top in parts}  # as in signs/ beside signs-test/


def sort_folders(folders: Collection[str]) -> dict[str, tuple[str, int]]:
    """The class and the part of each folder that holds pictures, such as "signs/train/rock".

    A folder whose pictures belong to no class, such as "" for the top one, is left out.
    """
    routes = _inside({folder: _route(folder) for folder in folders})
    routes = {folder: route for folder, route in routes.items() if route}
    if parts := _parts_first(routes.values()):
        kept = {key: route for key, route in routes.items() if route[0] in parts and route[1:]}
        places = {key: (route[1], parts[route[0]]) for key, route in kept.items()}
    else:  # each class may have parts of its own, as in rock/train
        places = {key: (route[0], _part("".join(route[1:2]))) for key, route in routes.items()}
    # Many data sets have only train and val, and then mean the second for testing.
    found = {part for _, part in places.values()}
    meant = {} if TEST in found else {VALIDATION: TEST}
    meant |= {} if found & {TEST, VALIDATION} else {TRAINING: UNSPLIT}
    return {key: (name, meant.get(part, part)) for key, (name, part) in places.items()}
