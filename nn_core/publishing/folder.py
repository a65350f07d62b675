"""Writes a site into a folder that may hold other things, which are never touched."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..refusal import Refusal
from .packages import Files

LIST = "glassnet-files.json"  # of what was written, and so may be replaced or removed
VERSION = 1


def written_before(folder: Path) -> set[str]:
    if folder.exists() and not folder.is_dir():
        raise Refusal(f"{folder} is a file, and a site needs a folder")
    if not (folder / LIST).exists():
        return set()
    with suppress(ValueError, KeyError, TypeError):
        listed = json.loads((folder / LIST).read_bytes())
        names = set(listed["files"])
        if listed["version"] == VERSION and all(_is_inside(folder, name) for name in names):
            return names
    raise Refusal(f"{folder / LIST} is damaged, or a newer Glassnet's: publish to a new folder")


def _is_inside(folder: Path, name: str) -> bool:
    return folder.resolve() in (folder / name).resolve().parents


def _list(folder: Path, names: Iterable[str]) -> None:
    text = json.dumps({"version": VERSION, "files": sorted(names)}, indent=0)
    (folder / LIST).write_text(text + "\n", "utf-8")


def write(folder: Path, files: Files) -> None:
    before = written_before(folder)
    same = {
        name
        for name, content in files.items()
        if (folder / name).is_file() and (folder / name).read_bytes() == content
    }
    theirs = same - before  # such as an empty .nojekyll
    for name in files.keys() - before - same:
        parents = (folder / parent for parent in Path(name).parents)
        blocking = [path for path in parents if path.is_file()] or [folder / name]
        if blocking[0].exists() or not _is_inside(folder, name):
            raise Refusal(
                f"{blocking[0]} was not written by Glassnet, and is in the way: "
                "move it, or publish to another folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    _list(folder, before | files.keys() - theirs)  # first, in case this is interrupted
    for name in [name for name in files if name not in same]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(files[name])
    for name in before - files.keys():
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it still holds something
                (folder / parent).rmdir()
    _list(folder, files.keys() - theirs)
