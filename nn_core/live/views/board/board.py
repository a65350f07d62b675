"""The teacher's requests to a room. Only a request with the room's secret gets a reply."""

import re
from dataclasses import asdict
from typing import Any, TypedDict

import numpy as np

from nn_core.config import Config
from nn_core.config.kinds import Number, Switch
from nn_core.lessons.carried import LONGEST_LINK
from nn_core.live.protocol.request import Answer, Parts, Request, Text, lesson_of, part
from nn_core.live.running.own_table import scenery_of
from nn_core.live.running.scenes import Scenery, scenery_for
from nn_core.live.running.shown import without_test_points
from nn_core.live.work.rooms import LIFE_SECONDS, Plan, Room, code_of
from nn_core.refusal import Refusal

SECRET = re.compile("[0-9a-f]{32}")
COUNT = Number(0, 2**53, whole=True)


class _Asked(Parts):
    secret: str = part(Text(), "")
    room: str | None = part(Text(64))
    wall: bool = part(Switch(), False)
    edition: str | None = part(Text(300))
    since: int = part(COUNT, 0)
    # The teacher's `Plan`.
    revision: int = part(COUNT, 0)
    until: float | None = part(Number(0, 2**53))
    lesson: str = part(Text(LONGEST_LINK), "")
    moved: int = part(COUNT, 0)
    revealed: bool = part(Switch(), False)
    names: bool = part(Switch(), False)
    closed: bool = part(Switch(), False)


class Code(TypedDict):
    code: str


class Board(TypedDict, total=False):
    plan: dict[str, Any]
    joined: int
    guessed: int
    met: int
    votes: list[int]  # once they are revealed
    # With `wall`.
    seats: list[dict[str, Any]]
    edition: str
    since: int


class Backdrop(TypedDict):
    scene: dict[str, Any]


def _secret(request: Request) -> str:
    """The teacher's secret, checked: a mistyped one would otherwise open a room of its own."""
    secret = _Asked(request).secret
    if not SECRET.fullmatch(secret):
        raise Refusal("this teacher's link is incomplete: copy it again from the board")
    return secret


async def code(request: Request) -> Answer[Code]:
    """A secret's code, by which every later request finds the server that has the room."""
    return Answer({"code": code_of(_secret(request))})


def _plan(request: Request) -> Plan:
    asked = _Asked(request)
    until = request.host.rooms.clock() + LIFE_SECONDS if asked.until is None else asked.until
    return Plan(
        asked.revision, until, asked.lesson, asked.moved, asked.revealed, asked.names, asked.closed
    )


def _wall(room: Room, since: int) -> Answer[Board]:
    """Every student, and the pictures that are new. It never reveals a student's guess."""
    lesson, seats, arrays = room.plan.lesson, list[dict[str, Any]](), {}
    for key, seat in room.seats.items():
        seats.append({"id": key, "name": seat.name, "met": lesson in seat.met})
        picture = seat.picture
        if picture is None or picture.lesson != lesson:
            seats[-1]["picture"] = None
        elif picture.change > since:
            seats[-1]["picture"] = picture.facts
            arrays[key] = np.frombuffer(picture.values, np.uint8)
    return Answer({"seats": seats}, arrays)


async def board(request: Request) -> Answer[Board]:
    """Take the teacher's plan, and give the plan that stands and how the class is doing.

    With `wall`, also the pictures that came after number `since` of this `edition` of the room.
    """
    secret, asked = _secret(request), _Asked(request)
    if code_of(secret) != asked.room:
        raise Refusal("only the teacher's own link can control this room")
    room = request.host.rooms.lead(secret, _plan(request))
    plan, seats = room.plan, room.seats.values()
    edition, reply = f"{room.edition} {plan.moved} {code_of(plan.lesson)}", Answer(Board())
    if asked.wall:
        reply = _wall(room, asked.since if asked.edition == edition else 0)
        reply.header.update(Board(edition=edition, since=room.changes))
    guesses = [seat.guesses[plan.lesson] for seat in seats if plan.lesson in seat.guesses]
    met = sum(plan.lesson in seat.met for seat in seats)
    reply.header.update(Board(plan=asdict(plan), joined=len(seats), guessed=len(guesses), met=met))
    if plan.revealed and (lesson := request.host.lessons().get(plan.lesson)):
        reply.header["votes"] = [guesses.count(at + 1) for at in range(len(lesson.options))]
    return reply


def _backdrop(config: Config, own: Scenery | None) -> Answer[Backdrop]:
    scene, arrays = scenery_for(config, own).scene(config)
    return Answer({"scene": scene}, without_test_points(arrays) if "plane" in scene else {})


async def backdrop(request: Request) -> Answer[Backdrop]:
    """The data points behind a lesson's pictures, shared by all who train on the same data."""
    lesson_of(request)
    recipe = request.place.recipe
    own, lane = await scenery_of(request.host, request.token, recipe)
    key = ("backdrop", recipe.table.digest, recipe.key)
    return await request.host.once(key, _backdrop, recipe.config, own, lane=lane)
