"""The rooms of the live board. Each is a copy of what browsers hold, and they report it again.

A room's public code is a hash of its teacher's secret. So a server that has never heard of a room
can still tell its teacher from its students.
"""

import hashlib
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from cachetools import LRUCache

from nn_core.lessons.content import CARRIED
from nn_core.refusal import Refusal

MOST_ROOMS = 20
MOST_SEATS = 250  # a hall of 200, some of whom change devices and so take a second seat
MOST_CARRIED = 10  # lessons from links that a room remembers its students' work on
LIFE_SECONDS = 8 * 3600
IDLE_SECONDS = 3600  # without a word from its teacher
LETTERS = "23456789abcdefghijkmnpqrstuvwxyz"  # no 0, o, 1 or l: a code is read from a screen
CODE_LENGTH = 12


def code_of(secret: str) -> str:
    digest = hashlib.sha256(secret.encode()).digest()
    return "".join(LETTERS[byte % len(LETTERS)] for byte in digest[:CODE_LENGTH])


class Allowance:
    """A rate limit: `rate` requests a second, after a first `burst`."""

    def __init__(self, rate: float, burst: int) -> None:
        self.rate, self.burst, self.left, self.at = rate, burst, float(burst), 0.0

    def spend(self, now: float) -> None:
        self.left = min(self.burst, self.left + self.rate * max(now - self.at, 0))
        self.at = now
        if self.left < 1:
            raise Refusal("too many requests at once: this page will try again")
        self.left -= 1


@dataclass(frozen=True)
class Plan:
    """All that the teacher decides."""

    revision: int  # of two plans, the one with the higher revision wins
    until: float
    lesson: str = ""
    moved: int = 0  # the revision at which the class was last sent to its lesson
    revealed: bool = False
    names: bool = False
    closed: bool = False


@dataclass(frozen=True)
class Picture:
    stamp: str  # the student's browser's name for it
    lesson: str
    facts: dict[str, Any]
    values: bytes
    change: int  # the room's count of pictures when it came


@dataclass
class Seat:
    """One student in a room: their name, guesses, challenges met and latest network."""

    name: str = ""
    guesses: dict[str, int] = field(default_factory=dict)  # by lesson
    met: set[str] = field(default_factory=set)
    picture: Picture | None = None
    allowance: Allowance = field(default_factory=lambda: Allowance(4, 20))


class Room:
    def __init__(self, plan: Plan, now: float) -> None:
        self.plan, self.heard = plan, now
        self.carried: list[str] = []  # the lessons from links that it has been on
        self.seats: dict[str, Seat] = {}
        self._left: LRUCache[str, Seat] = LRUCache(MOST_SEATS)
        self.edition, self.changes = secrets.token_hex(8), 0
        self.allowance, self.door = Allowance(10, 40), Allowance(5, MOST_SEATS)

    def follow(self, plan: Plan, now: float) -> None:
        """Adopt the plan if it is newer. No plan can reopen a closed room or extend its life."""
        self.allowance.spend(now)
        self.heard = now
        if (plan.closed or plan.revision > self.plan.revision) and not self.plan.closed:
            self.plan = replace(plan, until=self.plan.until)
        self._note_lesson(self.plan.lesson)
        if self.plan.closed:
            self.seats.clear()
            self._left.clear()
        if not self.plan.names:
            for seat in self.seats.values():
                seat.name = ""

    def _note_lesson(self, name: str) -> None:
        if CARRIED.match(name) and name not in self.carried:
            self.carried.append(name)
        if len(self.carried) > MOST_CARRIED:
            oldest = self.carried.pop(0)
            for seat in (*self.seats.values(), *self._left.values()):
                seat.guesses.pop(oldest, None)
                seat.met.discard(oldest)

    def seat(self, key: str, now: float) -> Seat:
        if key not in self.seats:
            if len(self.seats) >= MOST_SEATS:
                raise Refusal(f"this room is full: it holds {MOST_SEATS} students")
            self.door.spend(now)
            self.seats[key] = self._left.pop(key, Seat())
        self.seats[key].allowance.spend(now)
        return self.seats[key]

    def leave(self, key: str) -> None:
        """The student is no longer counted. If they come back, their first guesses still stand."""
        if seat := self.seats.pop(key, None):
            self._left[key] = Seat(guesses=seat.guesses, met=seat.met)


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self.clock, self._door = clock, Allowance(1, 2 * MOST_ROOMS)
        self._rooms: dict[str, Room] = {}

    def sweep(self) -> None:
        """Forget the rooms whose time is up."""
        now = self.clock()
        for code, room in list(self._rooms.items()):
            if now > min(room.plan.until, room.heard + IDLE_SECONDS):
                del self._rooms[code]

    def find(self, code: str) -> Room | None:
        self.sweep()
        return self._rooms.get(code)

    def lead(self, secret: str, plan: Plan) -> Room:
        """Apply a teacher's plan to the room that has this secret, opening the room if need be."""
        code, now = code_of(secret), self.clock()
        room = self.find(code)
        is_full = len(self._rooms) >= MOST_ROOMS
        if room is None and (now > plan.until or (plan.closed and is_full)):
            return Room(replace(plan, closed=True), now)
        if room is None:
            self._door.spend(now)
            self._make_space()
            room = Room(replace(plan, until=min(plan.until, now + LIFE_SECONDS)), now)
            self._rooms[code] = room
        room.follow(plan, now)
        return room

    def _make_space(self) -> None:
        """If the server is full, drop the oldest empty room. One with students is never dropped."""
        if len(self._rooms) < MOST_ROOMS:
            return
        empty = [code for code, room in self._rooms.items() if not room.seats]
        if not empty:
            raise Refusal(f"this server already has {MOST_ROOMS} rooms in use: try again later")
        del self._rooms[min(empty, key=lambda code: self._rooms[code].heard)]
