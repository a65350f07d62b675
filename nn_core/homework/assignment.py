"""What a teacher sets. Its link holds all of it, and a student's ID decides the rest."""

import hashlib
import json
import unicodedata
from typing import NamedTuple

LONGEST_NAME = 80  # of a homework, a student or an ID
MOST_LESSONS = 30


class Assignment(NamedTuple):
    title: str
    lessons: tuple[str, ...]
    has_worksheet: bool


def standard_id(text: str) -> str:
    """The same however it is typed: in capitals or not, and with any spaces."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def drawn(assignment: Assignment, student: str, *purpose: str | int) -> int:
    """A student's own number, below 2³². Hand-ins rely on this never changing."""
    text = json.dumps([assignment.title, standard_id(student), *purpose])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])
