"""The answers of long work. The browser asks again, showing progress, until it has the result."""

from typing import TypedDict

import numpy as np

from nn_core.arrays import IN_BROWSER
from nn_core.config.kinds import Switch

from .request import Answer, Parts, Request, part

LONG_SECONDS = 15 if IN_BROWSER else 60  # longer work than this is announced


class _Asked(Parts):
    agreed: bool = part(Switch(), False)


class File(TypedDict):
    file: str  # its name. The array of the same key is its content


class Progress(TypedDict):
    share: float
    seconds: float


class Consent(TypedDict):
    consent: bool
    seconds: float


Download = File | Progress | Consent


def file_answer(name: str, content: bytes) -> Answer[File]:
    return Answer({"file": f"glassnet-{name}"}, {"file": np.frombuffer(content, np.uint8)})


def unfinished(share: float, seconds: float) -> Answer[Progress]:
    """How much of the training is done, and about how long the rest will take."""
    return Answer({"share": share, "seconds": seconds})


def needs_consent(request: Request, seconds: float) -> Answer[Consent] | None:
    """Long work waits until the request says that the visitor has `agreed` to its estimate."""
    if seconds > LONG_SECONDS and not _Asked(request).agreed:
        return Answer({"consent": True, "seconds": seconds})
    return None
