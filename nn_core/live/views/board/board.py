"""What a teacher's browser asks of a room. Only the room's secret gets an answer."""

import re
from dataclasses import asdict
from typing import Any

import numpy as np

from nn_core.config import Config
from nn_core.config.kinds import Number, Switch
from nn_core.live.protocol.lesson import lesson_of
from nn_core.live.protocol.request import Answer, Request, Text
from nn_core.live.running.scenes import scenery_for
from nn_core.live.running.shown import without_test_points
from nn_core.live.work.rooms import LIFE_SECONDS, Plan, Room, code_of
from nn_core.refusal import Refusal

SECRET = re.compile("[0-9a-f]{32}")
COUNT = Number(0, 2**53, whole=True)


def _secret(request: Request) -> str:
    """Any other text, such as a link with a full stop after it, would lead a room of its own."""
    secret = request.get("secret", Text(), "")
    if not SECRET.fullmatch(secret):
        raise Refusal("this is not a whole teacher's link: copy it again from the board")
    return secret


async def code(request: Request) -> Answer:
    """A secret's code, by which every later request finds the server that has the room."""
    return Answer({"code": code_of(_secret(request))})


def _plan(request: Request) -> Plan:
    return Plan(
        revision=request.get("revision", COUNT, 0),
        until=request.get("until", Number(0, 2**53), request.host.rooms.clock() + LIFE_SECONDS),
        lesson=request.get("lesson", Text(200), ""),
        moved=request.get("moved", COUNT, 0),
        **{name: request.get(name, Switch(), False) for name in ("revealed", "names", "closed")},
    )


def _wall(room: Room, since: int) -> Answer:
    """Every seat, and the pictures that are new. Nothing here tells a seat's guess."""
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


async def board(request: Request) -> Answer:
    """Take the teacher's plan, and give the plan that stands and how the class is doing.

    With `wall`, also the pictures that came after number `since` of this `edition` of the room.
    """
    secret = _secret(request)
    if code_of(secret) != request.get("room", Text(64)):
        raise Refusal("only the teacher's own link can lead this room")
    room = request.host.rooms.lead(secret, _plan(request))
    plan, seats = room.plan, room.seats.values()
    edition, reply = f"{room.edition} {plan.moved} {plan.lesson}", Answer({})
    if request.get("wall", Switch(), False):
        is_same = request.get("edition", Text(300)) == edition
        reply = _wall(room, request.get("since", COUNT, 0) if is_same else 0)
        reply.header.update(edition=edition, since=room.changes)
    guesses = [seat.guesses[plan.lesson] for seat in seats if plan.lesson in seat.guesses]
    met = sum(plan.lesson in seat.met for seat in seats)
    reply.header.update(plan=asdict(plan), joined=len(seats), guessed=len(guesses), met=met)
    if plan.revealed and (lesson := request.host.lessons().get(plan.lesson)):
        reply.header["votes"] = [guesses.count(at + 1) for at in range(len(lesson.options))]
    return reply


def _backdrop(config: Config) -> Answer:
    scene, arrays = scenery_for(config, None).scene(config)
    return Answer({"scene": scene}, without_test_points(arrays) if "plane" in scene else {})


async def backdrop(request: Request) -> Answer:
    """The scene that a lesson's link has, which all who train on the same data share."""
    lesson_of(request)
    config = request.place.config
    return await request.host.once(("backdrop", config), _backdrop, config)
