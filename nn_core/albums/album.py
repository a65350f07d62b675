"""An album is a visitor's pictures, shrunk to 28×28 and sorted into classes.

`as_dataset` splits one into a training set and a test set, and says how far to trust the test.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..chance import random_stream
from ..config import Config
from ..config.controls import listed
from ..config.kinds import quoted
from ..datasets import Dataset
from ..datasets.dataset import standardised
from ..datasets.distortion import SIDE
from ..datasets.small_pictures import picture_dataset
from ..datasets.splitting import TEST, TRAINING, VALIDATION
from ..refusal import Refusal
from ..runs.standards import FEWEST
from ..tables.wording import counted
from .limits import LONGEST_NAME, MOST_CLASSES, MOST_PICTURES

UNSPLIT = 3  # a picture's part, when its folder does not choose one
ENOUGH_PICTURES = 30  # to test on
ALIKE = 0.98  # two pictures whose pixels correlate this well are near copies


@dataclass(frozen=True, eq=False)
class Album:
    classes: tuple[str, ...]
    pixels: Array = field(repr=False)  # uint8, (pictures, 3, 28, 28): red, green and blue
    labels: Array = field(repr=False)  # each picture's class number
    bursts: Array = field(repr=False)  # shared by the frames of one press of the camera, or else 0
    parts: Array = field(repr=False)  # TRAINING, VALIDATION, TEST or UNSPLIT

    def check(self) -> None:
        """Refuse an album that cannot be learned from."""
        check_counts(self.classes, len(self.labels))
        for number, name in enumerate(self.classes):
            if not name.strip() or len(name) > LONGEST_NAME:
                needs = f"a class needs a name of 1 to {LONGEST_NAME} characters"
                raise Refusal(f"{needs}, not {quoted(name)}")
            if name in self.classes[:number]:
                raise Refusal(f"two classes are called {name}: give each its own name")
            if not np.isin(self.parts[self.labels == number], (TRAINING, UNSPLIT)).any():
                raise Refusal(f"the class {name} has no pictures to train on: add some")


def check_counts(classes: tuple[str, ...], pictures: int) -> None:
    if not 2 <= len(classes) <= MOST_CLASSES:
        found = f"{len(classes):,}: {listed(classes)}" if classes else "none"
        raise Refusal(f"pictures need 2 to {MOST_CLASSES} classes, and these have {found}")
    if pictures > MOST_PICTURES:
        raise Refusal(f"there are {pictures:,} pictures, and the limit is {MOST_PICTURES:,}")


def _groups(album: Album) -> Array:
    """A number for each picture, shared by those of one burst and by exact copies."""
    groups, first = np.arange(len(album.labels)), dict[object, int]()
    for at, (pixels, label, burst) in enumerate(
        zip(album.pixels, album.labels, album.bursts, strict=True)
    ):
        for key in [pixels.tobytes(), *[(label, burst)] * bool(burst)]:
            groups[groups == groups[at]] = groups[first.setdefault(key, at)]
    return groups


def _set_aside(groups: Array, share: float, random: np.random.Generator) -> Array:
    """Which of one class's pictures to hold out: whole groups, near a share of them, never all."""
    names, sizes = np.unique(groups, return_counts=True)
    wanted, chosen, taken = share * len(groups), list[int](), 0
    for at in random.permutation(len(names)):
        if len(chosen) < len(names) - 1 and taken + sizes[at] / 2 <= wanted:
            chosen.append(at)
            taken += sizes[at]
    if not chosen and len(names) > 1:
        chosen = [int(sizes.argmin())]
    return np.isin(groups, names[chosen])


def _split(album: Album, config: Config) -> Array:
    """Each picture's part. Every class is split in proportion, and no group is divided."""
    groups, parts = _groups(album), album.parts.copy()
    for label in range(len(album.classes)):
        is_member, random = album.labels == label, random_stream(config.data_seed, "data", label)
        rows = np.flatnonzero(is_member & (parts == UNSPLIT))
        if not (is_member & (parts == TEST)).any():
            rows = np.flatnonzero(is_member & np.isin(parts, (UNSPLIT, TRAINING)))
            parts[rows] = np.where(
                _set_aside(groups[rows], 1 - config.train_share, random), TEST, TRAINING
            )
        parts[is_member & (parts == UNSPLIT)] = TRAINING
        rows = np.flatnonzero(is_member & (parts == TRAINING))
        if config.validation_share and not (is_member & (parts == VALIDATION)).any():
            parts[rows[_set_aside(groups[rows], config.validation_share, random)]] = VALIDATION
    return parts


def _near_copies(data: Dataset) -> int:
    """How many test pictures have a near copy in the training set."""
    known, count = standardised(data.x_train), 0
    for first in range(0, len(data.x_test), 200):
        correlations = standardised(data.x_test[first : first + 200]) @ known.T / known.shape[1]
        count += int((correlations.max(axis=1) > ALIKE).sum())
    return count


def _doubt(album: Album, parts: Array, data: Dataset) -> str:
    """Why the score on the pictures that are judged cannot be trusted, or "" if it can."""
    part, is_judged = data.judged_on, parts == (TEST if data.judged_on == "test" else VALIDATION)
    count, distinct = int(is_judged.sum()), len(np.unique(_groups(album)[is_judged]))
    if untested := [name for at, name in enumerate(album.classes) if at not in data.y_test]:
        lack = f"The {part} set has no picture of {listed(untested)}"
        needs = "A class needs at least two bursts or pictures: one to train on, and one to test."
        return f"{lack if count else 'There is no test set'}. {needs}"
    if count >= FEWEST and (copies := _near_copies(data)) >= count / 4:
        return (
            f"{copies:,} of the {counted(count, f'{part} picture')} are near copies of training "
            "pictures, so new pictures may score less. Add some that are more varied."
        )
    if distinct >= ENOUGH_PICTURES:
        return ""
    if distinct < count:
        return (
            f"The {count:,} {part} pictures are only {distinct} different bursts or pictures, so "
            "the score is rough. Add short bursts in other poses and places."
        )
    return (
        f"With only {counted(count, f'{part} picture')}, each mistake costs {1 / count:.0%}, so "
        "the score is rough. Add more pictures."
    )


def as_dataset(album: Album, config: Config) -> Dataset:
    """The examples to train on. Their `notes` say how they were split."""
    album.check()
    parts = _split(album, config)
    is_spare = (parts == VALIDATION) & (not config.validation_share)
    parts[is_spare] = TRAINING
    if config.validation_share and VALIDATION not in parts:
        raise Refusal(
            "a validation set needs at least three bursts or pictures of a class: add more, or "
            "turn validation off"
        )
    data = picture_dataset(album.pixels, album.labels, parts, album.classes, config)
    sizes = {"training": data.y_train, "validation": data.y_validation, "test": data.y_test}
    note = (
        f"Split {len(parts):,} pictures of {len(album.classes)} classes "
        f"{'as their folders say' if (album.parts == TEST).any() else 'at random'}: "
        + ", ".join(f"{len(y):,} in the {part} set" for part, y in sizes.items() if len(y))
        + f". Each is shrunk to {SIDE}×{SIDE} in {'colour' if config.colour else 'grey'}, and "
        "standardised to mean 0 and standard deviation 1."
    )
    if is_spare.any():
        note += " The validation share is 0, so the validation folder is used for training."
    judged = replace(data.without_test(), y_validation=data.y_validation)
    return replace(data, notes=(note,), doubt=_doubt(album, parts, judged))
