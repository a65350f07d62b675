"""`glassnet export`: write a saved model's run as a stand-alone script, or a page that plays it."""

import argparse
import dataclasses
from pathlib import Path, PureWindowsPath

from threadpoolctl import threadpool_limits

from ..datasets import load_dataset
from ..export import SCRIPT_NAME, export_files
from ..model import Model, load_model
from ..publishing.run_page import SUFFIXES, check_page, write_page


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.npz", help="from `train --save`")
    parser.add_argument("script", type=Path, metavar="OUT", help="a .py script or an .html page")


def _with_table(model: Model, *folders: Path) -> tuple[Model, str]:
    """The model, told where its table is now; or else the name of the table that is missing."""
    file = (model.preparation or {}).get("file")
    if model.preparation is None or not isinstance(file, str):
        return model, ""
    name = PureWindowsPath(file).name
    for path in (Path(file), Path(name), *(folder / name for folder in folders)):
        if path.is_file():
            preparation = model.preparation | {"file": str(path.absolute())}
            return dataclasses.replace(model, preparation=preparation), ""
    return model, name


def _page(model: Model, path: Path) -> None:
    if model.own_data:
        raise ValueError("it learnt from a program's own arrays, so its run cannot be played again")
    if model.config.source.kind == "table":
        raise ValueError("a model does not hold its table: use glassnet train --csv FILE --page")
    check_page(path, model.config)
    with threadpool_limits(1):  # as in the app, so that both give the same weights
        write_page(path, model.config, load_dataset(model.config), model.step)
    print(f"Wrote {path}")


def run(arguments: argparse.Namespace) -> None:
    script: Path = arguments.script
    try:
        if script.suffix.lower() in SUFFIXES:
            return _page(load_model(arguments.model), script)
        model, missing = _with_table(
            load_model(arguments.model), arguments.model.parent, script.parent
        )
        files = export_files(model)
    except ValueError as error:
        raise ValueError(f"{arguments.model}: {error}") from None
    if script.suffix.lower() != ".py":  # so that a slip cannot write over a model or a table
        raise ValueError(f"the name must end in .py or .html, and {script} does not")
    source = files.pop(SCRIPT_NAME)
    companions = {script.with_name(name): content for name, content in files.items()}
    for path, content in companions.items():
        if path.exists() and path.read_bytes() != content:
            raise ValueError(f"the script needs the name {path} for its data: move that file")
    for path, content in ({script: source} | companions).items():
        path.write_bytes(content)
        print(f"Wrote {path}")
    if missing:
        print(f"It needs your table, {missing!r}: put that beside it, or give it the path.")
