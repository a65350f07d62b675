import base64
import json

import numpy as np
import pytest

from nn_core.datasets import load_dataset
from nn_core.datasets.splitting import TEST
from nn_core.lessons.carried import LONGEST_LINK, pack
from nn_core.live.running.scenes import flat_weights
from nn_core.live.views.board.seat import MOST_PICTURE_BYTES
from nn_core.live.work import rooms
from nn_core.live.work.rooms import Rooms, code_of
from nn_core.training import begin
from tests.paths import FIXTURES

SECRET = "0123456789abcdef" * 2
CODE = code_of(SECRET)
PLAN = {"revision": 1, "moved": 1, "lesson": "line"}
VALUES = np.arange(13, dtype=np.float32)
PICTURE = {
    "stamp": "a",
    "link": "lesson=line&guess=2&my_hidden=3",
    "step": 40,
    "accuracy": 0.5,
    "values": base64.b64encode(VALUES.tobytes()).decode(),
}


class Clock:
    now = 1e9

    def __call__(self):
        return self.now


@pytest.fixture
def clock(host):
    host.rooms = Rooms(Clock())
    return host.rooms.clock


@pytest.fixture
def lead(ask, clock):
    def lead(secret=SECRET, **parts):
        return ask(**{"view": "board", "secret": secret, "room": code_of(secret)} | PLAN | parts)[0]

    return lead


@pytest.fixture
def report(ask, clock):
    def report(token, guess=None, met=False, **parts):
        work = {"line": {"guess": guess, "met": met}}
        return ask(**{"view": "seat", "room": CODE, "token": token, "work": work} | parts)[0]

    return report


def counts(header):
    return header["joined"], header["guessed"], header["met"]


def test_a_secret_keeps_its_code(ask):
    assert ask(view="board-code", secret=SECRET)[0]["code"] == "yjx5t9dqbs78"
    for mangled in (SECRET[:20], f"{SECRET}.", f"{SECRET[:-1]})", SECRET * 3):
        assert "link is incomplete" in ask(view="board-code", secret=mangled)[0]["problem"]


def test_guesses_reach_nobody_until_they_are_revealed(lead, report, host):
    def seen(guess):
        host.rooms = Rooms(host.rooms.clock)
        lead()
        student = report("a", guess, **PICTURE | {"link": f"lesson=line&guess={guess}"})
        return student, report("b"), lead(wall=True) | {"edition": ""}

    assert seen(1) == seen(2)
    report("a", 3, met=True)  # the first guess stands
    report("c", 99)
    header = lead(revision=2, revealed=True)
    assert counts(header) == (3, 1, 1)
    assert header["votes"][:3] == [0, 1, 0]
    assert "votes" not in report("a")
    assert "votes" not in lead(revision=3)


def test_only_the_secret_leads_a_room_even_on_a_server_that_has_not_heard_of_it(lead, report):
    for _ in range(2):
        for secret in (CODE, CODE * 3, "", "f" * 32):
            header = lead(secret, room=CODE, revision=9, revealed=True, closed=True)
            assert "teacher's" in header["problem"]
        report("a", 1, revision=9, revealed=True, closed=True)
        assert not lead()["plan"]["closed"] and "votes" not in lead()


def test_a_restart_loses_nothing_and_counts_nobody_twice(lead, report, host):
    def everyone():
        for _ in range(2):
            report("a", 1, met=True, name="A", **PICTURE)
            report("b", 2)

    plan = lead(revision=5, revealed=True, names=True)["plan"]
    everyone()
    before = lead(**plan, wall=True)
    host.rooms = Rooms(host.rooms.clock)
    assert report("a", 1)["waiting"]
    lead()  # another device, whose plan is out of date, is heard first
    lead(**plan)
    everyone()
    after = lead(wall=True, edition=before["edition"], since=before["since"])
    assert counts(after) == (2, 2, 1)
    assert after | {"edition": ""} == before | {"edition": ""}


def test_each_lesson_has_its_own_counts_and_pictures(lead, report):
    lead()
    assert report("a", 1, **PICTURE)["has"] == "a"
    header = lead(revision=2, moved=2, lesson="softmax", wall=True)
    assert counts(header) == (1, 0, 0) and header["seats"][0]["picture"] is None
    heard = report("a", 1, **PICTURE)
    assert (heard["lesson"], heard["moved"], heard["has"]) == ("softmax", 2, None)
    assert counts(lead(revision=3)) == (1, 1, 0)


@pytest.mark.parametrize("rest", ["", "&guess=0&projector=1", "&guess=2&deal=7"])
def test_the_wall_shows_no_run_before_a_guess_and_no_homework(lead, report, rest):
    lead()
    report("a", **PICTURE | {"link": f"lesson=line{rest}"})
    assert lead(wall=True)["seats"][0]["picture"] is None


def test_a_picture_goes_to_the_board_once_and_needs_no_training(ask, lead, report, host):
    lead()
    report("a", **PICTURE)
    header, arrays = ask(view="board", secret=SECRET, room=CODE, wall=True)
    (seat,) = header["seats"]
    assert arrays[seat["id"]].tobytes() == VALUES.tobytes()
    assert seat["picture"]["hidden"] == [3] and seat["picture"]["backdrop"] == "lesson=line"
    assert not host.cache
    again = lead(wall=True, edition=header["edition"], since=header["since"])
    assert "picture" not in again["seats"][0]
    scene, points = ask(view="backdrop", link="lesson=line")
    assert scene["scene"]["dataset"] == "circles"
    assert TEST not in points["points"][:, 3]


def test_every_lesson_has_a_picture_that_fits_a_report(host):
    for lesson in host.lessons().values():
        for config in (lesson.config, lesson.solution):
            if config.source.kind != "images":  # whose ten tiles are always the same size
                network = begin(config, load_dataset(config)).network
                assert flat_weights(network).nbytes <= MOST_PICTURE_BYTES, lesson.name


def test_names_are_kept_only_while_the_teacher_asks(lead, report):
    def names(**plan):
        return [seat["name"] for seat in lead(wall=True, **plan)["seats"]]

    lead()
    report("a", name="A")
    assert names(revision=2, names=True) == [""]
    report("a", name="\u202e<b>A</b>\n" + "x" * 50)
    assert names() == ["<b>A</b> " + "x" * 21]
    for name in ("علی\u200cرضا", "ශ්\u200dරී"):
        report("a", name=name)
        assert names() == [name]
    assert names(revision=3) == [""]


def test_leaving_and_closing(lead, report):
    lead()
    report("a", 1), report("b", 1), report("a", leaving=True)
    assert counts(lead()) == (1, 1, 0)
    assert counts(lead(closed=True)) == (0, 0, 0)
    assert lead(revision=9)["plan"]["closed"]
    assert report("b")["ended"] == "The room has closed."
    assert "not a room's code" in report("b", room="abc")["ended"]


def test_a_first_guess_stands_after_leaving(lead, report):
    lead(revealed=True)
    report("a", 1), report("a", leaving=True), report("a", 3)
    assert lead()["votes"] == [1, 0, 0]


def test_a_code_that_no_room_has_is_given_up_unless_its_room_once_answered(report):
    assert report("a", isNew=True, age=1)["waiting"]
    assert f"No room has the code {CODE}" in report("a", isNew=True, age=60)["ended"]
    assert report("a", age=60)["waiting"]


def test_rooms_expire(lead, report, clock):
    plan = lead(until=2**50)["plan"]
    assert plan["until"] == clock.now + rooms.LIFE_SECONDS
    clock.now += rooms.IDLE_SECONDS + 1
    assert report("a")["waiting"]
    assert not lead(**plan)["plan"]["closed"]
    clock.now = plan["until"] + 1
    assert lead(**plan)["plan"]["closed"]
    assert report("a", age=rooms.LIFE_SECONDS + 1)["ended"]


def test_rooms_are_bounded_in_number_size_and_rate(lead, report, clock, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_ROOMS", 2)
    monkeypatch.setattr(rooms, "MOST_SEATS", 2)
    lead(), report("a"), report("b")
    assert "full" in report("c")["problem"]
    lead("1" * 32), lead("2" * 32)  # an empty room gives way
    report("a", room=code_of("2" * 32))
    assert "rooms in use" in lead("3" * 32)["problem"]
    assert lead("3" * 32, closed=True)["plan"]["closed"]  # its teacher can give up
    assert "Too many" in [report("a") for _ in range(25)][-1]["problem"]
    assert "problem" not in report("b") and lead()["joined"] == 2
    clock.now += 1
    assert "problem" not in report("a")
    for values in ("A" * 16_004, "not base64!"):
        assert "values is not valid" in report("b", **PICTURE | {"values": values})["problem"]


def test_a_lesson_from_a_link_is_counted_and_a_seat_keeps_only_the_last_few(lead, report, host):
    values = json.loads((FIXTURES / "carried-lesson-v1.json").read_text("utf-8"))["values"]
    names = [pack(values | {"title": str(n)}) for n in range(rooms.MOST_CARRIED + 3)]
    work = {name: {"guess": 2, "met": True} for name in names}
    for revision, name in enumerate(names[:-1], 1):
        lead(lesson=name, revision=revision)
        picture = PICTURE | {"link": f"lesson={name}&guess=2&my_hidden=3"}
        assert report("ann", work=work, **picture)["title"] == str(revision - 1)
    header = lead(lesson=names[-2], revision=99, revealed=True, wall=True)
    assert (counts(header), header["votes"]) == ((1, 1, 1), [0, 1])
    assert header["seats"][0]["picture"]["backdrop"] == ""  # the plan has the long name
    (seat,) = host.rooms.find(CODE).seats.values()
    assert set(seat.guesses) == seat.met == set(names[2:-1])
    assert "lesson is not valid" in lead(lesson="a" * (LONGEST_LINK + 1))["problem"]
