"""How well digits are found and read in simulated photographs of school paper and of full sheets.

    python -m benchmarks.photos PEN_DIGITS.json [--seed 1] [--count 40]

Only the held-out digits of the file are used (see handwriting.py). Each scene is saved as a JPEG,
then read as the Draw page reads it. One digit is right only if nothing else is found with it.
"""

import argparse
import io
import json
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from nn_core.handwriting.doubt import sightings
from nn_core.handwriting.finding import find_digits
from nn_core.handwriting.pictures import read_picture

from .handwriting import DEVELOPMENT, encoded
from .staging import SCENES


def transcript(content: bytes) -> str:
    """The digits in reading order, with ? for any that is unclear."""
    try:
        seen = sightings(find_digits(read_picture(io.BytesIO(content))))
    except ValueError:
        return ""
    return "".join("?" if digit.doubt else str(digit.answer) for digit in seen)


def marked(text: str, truth: str) -> Counter[str]:
    if len(truth) <= 1:
        return Counter(
            ["declined" if not text.strip("?") else "right" if text == truth else "wrong"]
        )
    if len(text) == len(truth):
        right = sum(one == other for one, other in zip(text, truth, strict=True))
    else:
        right = sum(
            block.size for block in SequenceMatcher(None, text, truth).get_matching_blocks()
        )
    wrong = len(text.replace("?", "")) - right
    return Counter(right=right, wrong=wrong, declined=max(len(truth) - right - wrong, 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("digits", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--count",
        type=int,
        default=40,
        help="of each scene; half as many if it is not of one digit",
    )
    arguments = parser.parse_args()
    digits = json.loads(arguments.digits.read_text())[DEVELOPMENT:]

    outcomes = ("right", "wrong", "declined")
    print(f"{'scene':<24}" + "".join(f"{outcome:>10}" for outcome in outcomes))
    for number, (name, (scene, size)) in enumerate(SCENES.items()):
        tally: Counter[str] = Counter()
        for index in range(arguments.count if size == 1 else arguments.count // 2):
            random = np.random.default_rng([arguments.seed, number, index, 1])
            chosen = [digits[row] for row in random.integers(len(digits), size=size)]
            image = scene([each["strokes"] for each in chosen], random)
            truth = "".join(str(each["label"]) for each in chosen)
            tally += marked(transcript(encoded(image, "JPEG", quality=80)), truth)
        print(f"{name:<24}" + "".join(f"{tally[outcome]:>10}" for outcome in outcomes), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
