"""An edit that drops or alters anything else says so, and can be undone. Others say nothing."""

import pytest

from nn_core.live.address.place import read_place

HAND = "hand=0:1:1:1:2,0:1:2:8:2,0:2:8:1:2"


@pytest.mark.parametrize(
    ("link", "edit", "said"),
    [
        (HAND, "width=7", "dropped 2 weights set by hand"),
        (
            f"{HAND}&off=1:1",
            "depth=2",
            "dropped 1 weight set by hand and restored 1 switched-off node",
        ),
        (HAND, "dataset=xor", "dropped 3 weights set by hand"),
        (HAND, "defaults=1", "dropped 3 weights set by hand"),
        ("hidden=8,4", "width=5", "changed “Hidden nodes” from “8, 4” to “5, 5”"),
        (
            "changes=500:0.001:0",
            "learning_rate=0.1",
            "dropped the mid-run change of the learning rate",
        ),
        ("from=2900", "l2=0.1", "changed “Steps” from “3,000” to “6,000”"),
        ("removed=1,2", "points=100", "restored 2 removed points"),
        ("dataset=blobs&added=0:0:2", "classes=2", "dropped 1 added point"),
        ("noise=0.3&hidden=3", "dataset=mnist", "reset “Noise” and “Hidden nodes”"),
        (
            "validation_share=0.2",
            "preset=mnist",
            "turned validation off, which shows the test score",
        ),
        (
            "validation_share=0.2&keep=best",
            "hand=0:1:1:1:2",
            "changed “Keep” from “The best step” to “The last step”",
        ),
    ],
)
def test_a_side_effect_is_told_and_can_be_undone(ask, link, edit, said):
    header, _ = ask(view="place", link=f"{link}&at=5&set_{edit}")
    assert (header["notice"], header["notes"]) == (f"That change also {said}.", [])
    assert header["undo"] == read_place(f"{link}&at=5").link
    assert ask(view="place", link=header["link"])[0]["notice"] == ""


@pytest.mark.parametrize(
    "link",
    [
        "changes=500:0.001:0&set_l2=0.000001",
        "from=100&set_learning_rate=1",
        f"{HAND}&set_width=9",
        f"{HAND}&set_hand=",
        "hidden=8,8&set_width=0",
        "set_dataset=mnist",
        "hidden=3&validation_share=0.2&set_dataset=xor",
        "dataset=painted&added=0:0:1&set_dataset=moons",
        "hidden=3&noise=0.3&set_preset=mnist-conv",
        "hidden=3&set_defaults=1",
        "added=0:0:1&removed=1&set_added=&set_removed=",
        "set_validation_share=0.2",
        "validation_share=0.2&set_validation_share=0",
        "lesson=downhill&my_batch_size=1&set_defaults=1",
    ],
)
def test_what_was_asked_for_is_not_told(ask, link):
    header, _ = ask(view="place", link=link)
    assert (header["notice"], header["undo"]) == ("", None)


def test_a_refused_edit_is_a_notice_and_a_bad_link_is_a_note(ask):
    header, _ = ask(view="place", link="noise=9&set_l2=-1")
    assert header["notice"].startswith("Not changed: “Lambda (L2)”") and header["undo"] is None
    assert len(header["notes"]) == 1


def test_a_weight_set_by_hand_follows_its_input_feature():
    place = read_place("hand=0:1:2:1:5&set_features=x2,x1_x2")
    assert place.config.hand == ((0, 1, 1, 1, 5),)


def test_moves_of_one_slider_in_a_row_are_one_change(ask):
    def moved(header, edit):
        return ask(view="place", link=f"{header['link']}&{edit}", **header.get("series") or {})[0]

    header = {"link": "hand=0:1:1:8:2,0:1:1:7:2"}
    start = read_place(header["link"]).link
    for width, dropped in ((7, "1 weight"), (6, "2 weights"), (5, "2 weights"), (8, "2 weights")):
        header = moved(header, f"set_width={width}")
        assert header["notice"] == f"That change also dropped {dropped} set by hand."
        assert header["undo"] == start
    assert moved(header, "set_l2=0.1")["notice"] == ""
