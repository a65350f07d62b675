"""A link gives back the run that it was made from, and no link can break the page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_core import preset
from nn_core.config import SETTINGS, links
from nn_core.config import ceilings as limits
from nn_core.config.presets import DEFAULTS, PRESETS

ODD = "0 -1 nan inf 1e999 8,8 1:1 1:2:0 1:2:3,4 true x1 hinge softmax raw adam ３"
odd_values = st.sampled_from(["", "9" * 5000, *ODD.split(), *DEFAULTS, *PRESETS])
values = odd_values | st.text(max_size=12) | st.integers().map(str) | st.floats().map(repr)


@given(st.dictionaries(st.sampled_from(links.RUN_PARAMETERS), values, max_size=8))
def test_any_link_gives_a_run_within_the_limits_that_links_to_itself(parameters):
    config, notes = links.read(parameters)
    assert limits.check(config)
    assert links.read(links.write(config)) == (config, [])
    assert all(
        len(note) < 500 and any(name in note for name in links.RUN_PARAMETERS) for note in notes
    )


@given(st.floats(1e-12, 1e12), st.floats(0, 1e6), st.lists(st.integers(1, 64), max_size=6))
def test_exact_values_survive(learning_rate, l2, hidden):
    config = preset(
        learning_rate=learning_rate, l2=l2, hidden=hidden, changes=[(5, learning_rate, l2)]
    )
    assert links.read(links.write(config)) == (config, [])


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_has_a_link(name):
    assert (
        links.read({"preset": name})
        == links.read(links.write(PRESETS[name]))
        == (PRESETS[name], [])
    )


def test_the_contracts_link():
    link = {"dataset": "mnist", "hidden": "32", "learning_rate": "0.1", "l2": "0.001"}
    assert links.read(link) == (preset("mnist", hidden=32, learning_rate=0.1, l2=0.001), [])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden", "1000000000"),
        ("hidden", "65"),
        ("steps", "999999"),
        ("learning_rate", "fast"),
        ("dataset", "cats"),
        ("preset", "best"),
        ("pixels", "raw"),
        ("off", "3:1"),
        ("added", "0:0:0," * 100_000),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_value_is_named_and_the_rest_is_kept(name, value):
    config, (note,) = links.read({name: value, "seed": "7"})
    assert config == preset(seed=7)
    assert f" {name} " in note


def test_every_setting_has_one_line_of_help():
    assert all(
        setting.help.endswith(".") and len(setting.help) < 80 for setting in SETTINGS.values()
    )
