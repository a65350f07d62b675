"""What a teacher sets. Its link holds all of it, and a student's ID decides the rest."""

import hashlib
import json
import re
import unicodedata
from typing import NamedTuple

LONGEST_NAME = 80  # of a homework, a student or an ID
MOST_LESSONS = 30
EDITION = re.compile("[0-9a-f]{8}")  # random, and new each time that a teacher chooses tasks


class Assignment(NamedTuple):
    title: str  # its identity: the heading, then " #" and the edition if its link has one
    lessons: tuple[str, ...]
    has_worksheet: bool

    @property
    def heading(self) -> str:
        """The title that the teacher typed, which all its editions share."""
        return re.sub(f" #{EDITION.pattern}$", "", self.title)


def standard_id(text: str) -> str:
    """The same however it is typed: in capitals or not, and with any spaces."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def drawn(assignment: Assignment, student: str, *purpose: str | int) -> int:
    """A student's own number, below 2³². Hand-ins rely on this never changing."""
    text = json.dumps([assignment.title, standard_id(student), *purpose])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])
