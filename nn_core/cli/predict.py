"""`glassnet predict`: a saved model's predictions for pictures, or for the rows of tables."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..model import Model, load_model
from ..refusal import Refusal
from ..runs.scoring import probabilities
from ..text import one_line
from . import complain
from .parts import add_parts_flag, own_parts
from .reading import add_reading_flags, corrections, table_content


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL.npz", help="a model saved by `glassnet train --save`"
    )
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="pictures, if the model was trained on images; otherwise tables",
    )
    parser.add_argument(
        "--json", action="store_true", help="print only a JSON list of the predictions"
    )
    add_parts_flag(parser, ", if the model was trained with any")
    add_reading_flags(parser)


def _own_picture(model: Model, path: Path) -> list[dict[str, Any]]:
    from ..albums.reading import read_small
    from ..datasets.small_pictures import as_rows

    with path.open("rb") as file:
        return _answers(model, model.scores(as_rows(read_small(file)[None], model.config.colour)))


def _picture(model: Model, path: Path) -> list[dict[str, Any]]:
    if model.is_standardised:
        return _own_picture(model, path)
    from ..datasets.photos import as_example
    from ..handwriting.doubt import sightings
    from ..handwriting.finding import find_digits
    from ..handwriting.pictures import read_picture

    with path.open("rb") as file:
        picture = read_picture(file)
    if not model.reads_digits:
        pixels = as_example(picture, model.image_shape)
        return _answers(model, model.scores(pixels.reshape(1, -1)))
    seen = sightings(find_digits(picture))
    if all(digit.is_hopeless for digit in seen):
        raise Refusal(f"no clear digit was found in this picture: {seen[0].doubt}")
    scale = np.tile(np.divide(picture.info["full_size"], picture.size), 2)
    boxes = np.rint(scale * [digit.piece.box for digit in seen]).astype(int).tolist()
    scores = model.scores(np.stack([digit.pixels.ravel() for digit in seen]))
    return [
        answer | {"box": box, "unclear": digit.doubt or None}
        for answer, box, digit in zip(_answers(model, scores), boxes, seen, strict=True)
    ]


def _rows(model: Model, path: Path, reading: dict[str, Any]) -> list[dict[str, Any]]:
    from ..tables import model_inputs

    with table_content(path) as content:
        scores = model.scores(model_inputs(model, content, path.name, **reading))
    return [answer | {"row": row} for row, answer in enumerate(_answers(model, scores), 1)]


def _answers(model: Model, scores: Array) -> list[dict[str, Any]]:
    if not model.classes:
        values = scores[:, 0].astype(float) * model.target_spread + model.target_centre
        return [{"label": f"{value:.7g}", "probabilities": []} for value in values]
    return [
        {"label": model.classes[row.argmax()], "probabilities": row.tolist()}
        for row in probabilities(scores.astype(float), model.config.loss)
    ]


def _line(answer: dict[str, Any]) -> str:
    place = answer["file"] + (f", row {answer['row']}" if "row" in answer else "")
    sureness = f" ({max(answer['probabilities']):.1%})" if answer["probabilities"] else ""
    line = f"{place}: {answer['label']}{sureness}"
    if answer.get("unclear"):
        line = f"{place}: unclear: {answer['unclear']}"
    return one_line(line)


def _model(path: Path) -> Model:
    try:
        model = load_model(path)
    except Refusal as error:
        raise Refusal(f"{path}: {error}") from None
    if model.is_images and model.own_data and not model.reads_digits:
        problem = "this model was trained on your own images: call its `scores` method in Python"
        raise Refusal(f"{path}: {problem}")
    return model


def _predict(arguments: argparse.Namespace) -> tuple[list[dict[str, Any]], int]:
    """A file that cannot be read is named on standard error, and the rest are still answered."""
    model, reading = _model(arguments.model), corrections(arguments)
    answers, status = [], 0
    for path in arguments.files:
        try:
            found = _picture(model, path) if model.is_images else _rows(model, path, reading)
        except IsADirectoryError:
            status = complain(f"{path} is a folder: name the files in it, as in {path / '*'}")
        except OSError as error:
            status = complain(f"{path}: {error.strerror}")
        except Refusal as error:
            status = complain(f"{path}: {error}")
        else:
            answers += [answer | {"file": str(path)} for answer in found]
    return answers, status


def run(arguments: argparse.Namespace) -> int:
    with own_parts(arguments.parts):
        answers, status = _predict(arguments)
    if answers or arguments.json:
        print(json.dumps(answers) if arguments.json else "\n".join(map(_line, answers)))
    return status
