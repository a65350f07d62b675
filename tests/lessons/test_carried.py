"""A lesson that a link carries."""

import base64
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_core.lessons import carried
from nn_core.lessons.carried import LONGEST_LINK, Library, pack, why_missing
from nn_core.lessons.content import Lesson, as_json, from_json
from nn_core.live.address.place import read_place
from nn_core.refusal import Refusal
from tests.paths import FIXTURES

KEPT = json.loads((FIXTURES / "carried-lesson-v1.json").read_text("utf-8"))
NAME, VALUES = KEPT["name"], KEPT["values"]


def named(content: bytes, version: int = 1) -> str:
    return f".{version}.{base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}"


def test_a_link_of_version_1_opens_with_its_key(ask, host):
    lessons = host.lessons()
    assert NAME in lessons and NAME not in list(lessons)
    lesson = lessons[NAME]
    assert (lesson.name, lesson.key, lesson.is_carried) == (NAME, KEPT["key"], True)
    assert carried.unpack(NAME) == carried.unpack(pack(VALUES)) == VALUES
    assert from_json(json.loads(json.dumps(as_json(lesson)))) == lesson
    assert read_place(f"lesson={NAME}&my_hidden=4").config == lesson.solution
    header = ask(view="lesson", link=f"lesson={NAME}&guess=2")[0]
    assert (header["title"], header["position"], header["following"]) == (VALUES["title"], 0, None)
    assert "player" in ask(view="lessons-page", link=f"lesson={NAME}&guess=2")[0]["views"]


def test_its_texts_stay_text_whatever_it_asks_for():
    intro = "<img src=x> [a](https://example.org) **b**\u202e\nnext\n\n:term[no such]"
    lesson = Library({})[pack(VALUES | {"intro": intro, "plain": False, "title": "a\nb"})]
    assert lesson.title == "a b"
    assert lesson.intro == (
        "<p>&lt;img src=x&gt; [a](https://example.org) **b**<br>next</p>\n<p>:term[no such]</p>\n"
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (NAME[:-9], "damaged or was cut short"),
        (NAME[:40] + "é" + NAME[41:], "damaged"),
        (named(b"[]"), "damaged"),
        (named(b"[" * 9000 + b"]" * 9000), "damaged"),
        (named(b'{"title": "\\ud800"}'), "damaged"),
        (named(b"{}", 2), "newer Glassnet"),
        (named(b" " * 2_000_000), "unpacks to at most 20,000 bytes"),
        (".1." + "A" * LONGEST_LINK, "at most 3,500 characters"),
        (pack(VALUES | {"title": " "}), "a title of 1 to 80 characters"),
        (pack(VALUES | {"table": {"file": "a.csv", "target": "b"}}), "cannot carry a table"),
        (
            pack(VALUES | {"run": VALUES["run"] | {"settings": {"hidden": 999, "steps": 10**6}}}),
            r"2 mistakes. \(1\) run.settings.hidden can be at most 64 .* run.settings.steps",
        ),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_link_is_refused_with_its_cause(ask, host, name, cause):
    assert name not in host.lessons() and host.lessons().get(name) is None
    with pytest.raises(Refusal, match=cause):
        raise Refusal(why_missing(name))
    (note,) = ask(view="lessons-page", link=f"lesson={name}")[0]["notes"]
    assert note == ask(view="lesson", link=f"lesson={name}")[0]["problem"]


def test_a_lesson_that_is_too_long_gets_no_link():
    with pytest.raises(Refusal, match=r"about \d+% too long for a link"):
        pack(VALUES | {"intro": " ".join(str(n**5) for n in range(900))})


def paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[key], (*path, key))


ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
ANYTHING = st.recursive(ATOMS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


@given(st.sampled_from(list(paths(VALUES))[1:]), ANYTHING)
def test_any_value_anywhere_gives_a_lesson_or_a_reason(path, value):
    table = values = json.loads(json.dumps(VALUES))
    for key in path[:-1]:
        table = table[key]
    table[path[-1]] = value
    assert isinstance(carried.opened(named(json.dumps(values).encode())), Lesson | str)
