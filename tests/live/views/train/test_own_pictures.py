"""A visitor's pictures: how they reach Python, and the views that use them."""

import base64
import json
import struct

import numpy as np
import pytest

from nn_core.live.address.place import query
from nn_core.live.running.own_pictures import PIECE_BYTES

QUICK = "dataset=pictures&conv=&hidden=0&steps=40"


def stripes(label, seed):
    """Noise, with a bright column for class 0 and a bright row for class 1."""
    pixels = np.random.default_rng(seed).integers(0, 120, (3, 28, 28), np.uint8)
    pixels.swapaxes(1, 1 + label)[:, :, 10:16] += 130
    return pixels.tobytes()


def album(each=20, classes=("down", "across"), burst=0):
    records = (
        struct.pack("<BBI", at % 2, 3, burst) + stripes(at % 2, at) for at in range(2 * each)
    )
    return json.dumps(classes).encode() + b"\n" + b"".join(records)


@pytest.fixture
def give(ask):
    def give(content, token="mine", skipped=None):
        starts = range(0, len(content), PIECE_BYTES)
        for at, start in enumerate(starts):
            piece = base64.b64encode(content[start : start + PIECE_BYTES]).decode()
            if at != skipped:
                header, _ = ask(
                    view="give-pictures", token=token, piece=piece, at=at, count=len(starts)
                )
                if "problem" in header:
                    break
        return header

    return give


@pytest.fixture
def finish(ask):
    def finish(**request):
        while True:
            header, arrays = ask(token="mine", **request)
            if header.get("done", "share" not in header):
                return header, arrays
            request["sheet"] = header.get("sheet")

    return finish


def test_an_album_comes_in_pieces_and_only_its_giver_can_use_it(ask, give, host):
    digest = give(album(150))["digest"]
    assert list(host.uploads.keep("mine")) == [("pictures", digest)]
    link = f"{QUICK}&pictures={digest}"
    split = ask(view="picture-split", token="mine", link=link)[0]
    assert split["counts"] == [["down", 150], ["across", 150]]
    assert "Split 300 pictures" in split["note"]
    assert ask(view="run", token="another", link=link)[0]["lacking"] == [digest]
    assert "lacking" not in ask(view="run", token="mine", link=QUICK)[0]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (album()[:-1], "damaged"),
        (album(classes=["one"]), "damaged"),
        (album(classes=[1, 2]), "damaged"),
        (album(classes="ab"), "damaged"),
        (album(classes=["a", "\ud800"]), "damaged"),
        (b"[" * 100_000, "damaged"),
        (album(classes=["a", "a"]), "classes are called a"),
        (album(classes=["a", "b", "c"]), "no pictures to train on"),
    ],
    ids=range(8),
)
def test_an_unsound_album_is_refused_and_not_kept(give, host, content, problem):
    assert problem in give(content)["problem"]
    assert host.uploads.held == 0


def test_pieces_that_are_lost_or_over_the_budget_are_refused(give, host):
    assert "lost on the way" in give(album(150), skipped=1)["problem"]
    host.uploads.budget = 600_000
    assert "memory" in give(album(150))["problem"]
    assert host.uploads.held == 0


@pytest.mark.parametrize("settings", ["", "&colour=true&loss=sigmoid"])
def test_a_new_picture_is_read_at_the_step_on_screen(ask, give, finish, host, settings):
    link = f"{QUICK}{settings}&pictures={give(album())['digest']}"
    asked = {"view": "try", "link": link, "picture": base64.b64encode(stripes(1, 99)).decode()}
    early, _ = finish(**asked, step=5)
    header, arrays = finish(**asked, step=40, earlier=5)
    assert (early["step"], header["step"], header["winner"]) == (5, 40, 1)
    assert early["probabilities"][1] < header["probabilities"][1]
    assert arrays["evidence"].reshape(28, 28)[10:16].mean() > 10
    host.cache.clear()
    assert finish(**asked, step=40)[0] == header


def test_compare_names_pictures_and_asks_for_those_that_it_lacks(give, finish):
    here, gone = (f"{QUICK}&pictures={each}" for each in (give(album(burst=1))["digest"], "gone"))
    header, _ = finish(view="pins", link=f"{here}&{query({'pin': [gone]})}")
    assert header["lacking"] == ["gone"]
    lines = [run["lines"] for run in header["runs"]]
    assert lines == [["Pictures: missing"], ["Pictures: 40 (down, across)"]]
    header, _ = finish(view="sweep", link=f"{here}&sweep=l2%3D0,0.1")
    assert header["title"].startswith("Your pictures: 40 (down, across)")
    assert finish(view="sweep", link=f"{gone}&sweep=l2%3D0,0.1")[0]["lacking"] == ["gone"]
