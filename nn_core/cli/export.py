"""`glassnet export`: write a saved model as a script, a notebook, an ONNX model or a page."""

import argparse
import dataclasses
from pathlib import Path, PureWindowsPath

from threadpoolctl import threadpool_limits

from ..config.controls import listed
from ..datasets import Dataset, load_dataset
from ..export import data_files, script
from ..export.notebook import notebook
from ..export.onnx_graph import onnx_bytes
from ..export.pytorch import torch_script
from ..model import Model, load_model, pictures_digest
from ..publishing.run_page import SUFFIXES, check_page, write_page
from ..refusal import Refusal
from .parts import add_parts_flag, own_parts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL.npz", help="a model saved by `glassnet train --save`"
    )
    kinds = "the file to write: a .py script, an .ipynb exercise with its solution, "
    kinds += "an .onnx model or an .html page"
    parser.add_argument("out", type=Path, metavar="OUT", help=kinds)
    parser.add_argument("--torch", action="store_true", help="write the .py script for PyTorch")
    parser.add_argument(
        "--pictures",
        type=Path,
        metavar="DIR|FILE.zip",
        help="the pictures that the model was trained on, which all but ONNX need",
    )
    add_parts_flag(parser, ", if the model was trained with any")


def _with_table(model: Model, *folders: Path) -> tuple[Model, str]:
    """The model with its table's current path, and the table's name if it cannot be found."""
    file = (model.preparation or {}).get("file")
    if model.preparation is None or not isinstance(file, str):
        return model, ""
    name = PureWindowsPath(file).name
    for path in (Path(file), Path(name), *(folder / name for folder in folders)):
        if path.is_file():
            preparation = model.preparation | {"file": str(path.absolute())}
            return dataclasses.replace(model, preparation=preparation), ""
    return model, name


def _pictures(model: Model, path: Path | None) -> Dataset | None:
    """A model file holds no training data, so a user's pictures must be given again."""
    if model.config.dataset != "pictures" or model.own_data:
        if path:
            raise Refusal("--pictures goes with a model that was trained on your pictures")
        return None
    if not path:
        raise Refusal("a model does not hold its pictures: add --pictures DIR or FILE.zip")
    from ..albums.reading import read_pictures

    data = read_pictures(path, model.config)
    if data.classes != model.classes:
        raise Refusal(f"its classes are {listed(model.classes)}, but {path} has others")
    if model.pictures_digest not in ("", pictures_digest(data)):
        # This is no refusal, since another decoder of JPEG may give slightly other pixels.
        print(f"{path} is not exactly what the model was trained on, so the run will differ.")
    return data


def _page(model: Model, path: Path, pictures: Dataset | None) -> list[str]:
    model.check_repeatable()
    if model.own_data:
        raise Refusal("this model was trained on your own arrays, so its run cannot be replayed")
    if model.config.source.kind == "table":
        raise Refusal("a model does not hold its table: use glassnet train --csv FILE --page")
    check_page(path, model.config)
    with threadpool_limits(1):  # as in the app, so that both give the same weights
        write_page(path, model.config, pictures or load_dataset(model.config), model.step)
    return [f"Wrote {path}"]


def _sources(model: Model, out: Path, for_torch: bool) -> dict[Path, bytes]:
    if out.suffix.lower() == ".py":
        return {out: (torch_script if for_torch else script)(model).encode()}
    return {out: notebook(model), out.with_stem(f"{out.stem}-solution"): notebook(model, True)}


def _write(files: dict[Path, bytes]) -> list[str]:
    for path, content in files.items():
        path.write_bytes(content)
    return [f"Wrote {path}" for path in files]


def _export(arguments: argparse.Namespace) -> list[str]:
    out: Path = arguments.out
    suffix = out.suffix.lower()
    if suffix not in (".py", ".ipynb", ".onnx", *SUFFIXES):  # so a typo cannot overwrite a model
        raise Refusal(f"the name must end in .py, .ipynb, .onnx or .html, and {out} does not")
    if arguments.torch and suffix != ".py":
        raise Refusal(f"--torch writes a script, so the name must end in .py: {out} does not")
    if arguments.torch and out.stem == "torch":
        raise Refusal("a script named torch.py would import itself: choose another name")
    if arguments.parts and out.exists() and out.samefile(arguments.parts):
        raise Refusal(f"{out} is your file of parts: choose another name for the script")
    try:
        model = load_model(arguments.model)
        if suffix == ".onnx":
            return _write({out: onnx_bytes(model)})
        pictures = _pictures(model, arguments.pictures)
        if suffix in SUFFIXES:
            return _page(model, out, pictures)
        model, missing = _with_table(model, arguments.model.parent, out.parent)
        sources = _sources(model, out, arguments.torch)
    except Refusal as error:
        raise Refusal(f"{arguments.model}: {error}") from None
    companions = {
        out.with_name(name): content for name, content in data_files(model, pictures).items()
    }
    for path, content in companions.items():
        if path.exists() and path.read_bytes() != content:
            raise Refusal(f"{out} needs the name {path} for its data: move that file")
    lines = _write(sources | companions)
    if missing:
        other = ", or give it the path" * (suffix == ".py")
        lines.append(f"It needs your table, {missing!r}: put that beside it{other}.")
    return lines


def run(arguments: argparse.Namespace) -> None:
    with own_parts(arguments.parts):
        lines = _export(arguments)
    print("\n".join(lines))
