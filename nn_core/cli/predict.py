"""`glassnet predict`: ask a saved model about pictures of digits, or about the rows of tables."""

import argparse
import json
from pathlib import Path
from typing import Any

from ..arrays import Array
from ..model import Model, load_model
from ..runs.scoring import probabilities
from .reading import add_reading_flags, corrections, table_content


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL.npz", help="from `train --save`")
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="pictures for an MNIST model; tables for any other",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON list and no more")
    add_reading_flags(parser)


def _rows(model: Model, path: Path, reading: dict[str, Any]) -> Array:
    if model.is_images and not model.reads_digits:
        raise ValueError("this model was trained on images of its own: call its `scores` in Python")
    if model.is_images:
        from ..handwriting.normalising import prepare
        from ..handwriting.pictures import read_picture

        with path.open("rb") as file:
            return prepare(read_picture(file)).pixels.reshape(1, -1)
    from ..tables import model_inputs

    with table_content(path) as content:
        return model_inputs(model, content, path.name, **reading)


def _answers(model: Model, scores: Array) -> list[dict[str, Any]]:
    if not model.classes:
        values = scores[:, 0].astype(float) * model.target_spread + model.target_centre
        return [{"label": f"{value:.7g}", "probabilities": []} for value in values]
    return [
        {"label": model.classes[row.argmax()], "probabilities": row.tolist()}
        for row in probabilities(scores.astype(float))
    ]


def _line(answer: dict[str, Any]) -> str:
    place = answer["file"] + (f", row {answer['row']}" if "row" in answer else "")
    sureness = f" ({max(answer['probabilities']):.1%})" if answer["probabilities"] else ""
    line = f"{place}: {answer['label']}{sureness}"
    return "".join(letter if letter.isprintable() else " " for letter in line)


def run(arguments: argparse.Namespace) -> None:
    answers = []
    path = arguments.model
    try:
        model = load_model(path)
        for path in arguments.files:
            scores = model.scores(_rows(model, path, corrections(arguments)))
            for row, answer in enumerate(_answers(model, scores), 1):
                answers.append(
                    answer | {"file": str(path)} | ({} if model.is_images else {"row": row})
                )
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    print(json.dumps(answers) if arguments.json else "\n".join(map(_line, answers)))
