"""The address holds what is on screen, and an edit in it does what its control promises."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_core import preset
from nn_core.config import SETTINGS, ceilings
from nn_core.config.controls import stops_for
from nn_core.lessons.reading import all_lessons
from nn_core.live.address.place import query, read_place


def after(link, *edits):
    """As a browser goes: each edit is added to the standard form of the address before it."""
    for edit in edits:
        link = f"{read_place(link).link}&set_{edit}"
    return read_place(link)


NAMES = [
    *SETTINGS,
    "preset",
    "width",
    "depth",
    "nodes_2",
    "defaults",
    "earlier",
    "column",
    "at",
    "from",
    "layers",
]
VALUES = st.sampled_from(["", "0", "2", "3", "0.5", "1:1", "1:1:2", "xor", "slope", "painted", "é"])


@given(st.dictionaries(st.sampled_from([*NAMES, *(f"set_{name}" for name in NAMES)]), VALUES))
def test_any_address_has_a_standard_form_that_means_the_same(parameters):
    place = read_place(query({name: [value] for name, value in parameters.items()}))
    again = read_place(place.link)
    assert (again.recipe, again.link, again.notes) == (place.recipe, place.link, ())
    assert ceilings.check(place.config)


def test_a_pages_own_parameters_are_left_alone():
    place = after("sweep=l2=0,1&sweep=seed=1,2&embed=true", "l2=0.5")
    assert place.own == {"sweep": ["l2=0,1", "seed=1,2"], "embed": ["true"]}


def test_a_second_move_after_continue_from_here_mends_the_same_change():
    place = after("from=199&at=199", "learning_rate=0.5", "learning_rate=1", "l2=0.01")
    assert place.config == preset(changes=[(199, 1, 0.01)])
    assert place.marks == {"from": 199}


def test_moving_lambda_mid_run_leaves_the_rates_schedule_alone():
    place = after("changes=2000:0.001:0&from=199", "l2=0.01")
    assert place.config.changes == ((199, 0.2, 0.01), (2000, 0.001, 0.01))


def test_any_other_move_leaves_each_rates_schedule_alone():
    link = "changes=100:0.5:0,200:0.5:0.01"
    assert after(link, "width=4").config == read_place(f"{link}&hidden=4").config
    assert after(link, "l2=0.1").config == preset(l2=0.1, changes=[(100, 0.5, 0.1)])
    assert after(link, "learning_rate=1").config == preset(
        learning_rate=1, changes=[(200, 1, 0.01)]
    )
    assert after(link, "l2=0", "learning_rate=0.2").config == preset()


def test_unanswered_edits_to_the_layers_do_not_undo_each_other():
    for edits, hidden in {
        "set_depth=2&set_nodes_1=5": (5, 8),
        "set_width=12&set_depth=2": (12, 12),
        "set_nodes_2=3&set_depth=3": (8, 3, 3),
        "set_nodes_3=4&set_depth=1": (8,),
    }.items():
        assert read_place(edits).config.hidden == hidden


def test_validation_goes_along_to_another_data_set():
    place = after("validation_share=0.2&keep=best&reveal=1", "dataset=mnist")
    assert place.config == preset("mnist", validation_share=0.2, keep="best") and place.is_sealed


def test_a_typed_number_may_have_commas():
    assert after("", "steps=12,000", "learning_rate=1,5").config == preset(
        steps=12_000, learning_rate=1.5
    )


@pytest.mark.parametrize(
    ("link", "name", "last"),
    [
        ("dataset=line", "batch_size", ["30", "all 50"]),
        ("dataset=line&batch_size=1", "batch_size", ["30", "all 50"]),
        ("validation_share=0.2&removed=0,1,2,3,4", "batch_size", ["100", "all 156"]),
        ("dataset=mnist&train_size=20", "batch_size", ["10", "all 20"]),
        ("dataset=mnist", "batch_size", ["512", "1,024"]),
        ("dataset=painted", "batch_size", ["512", "1,024"]),
        ("preset=mnist-conv", "batch_size", ["100", "128"]),
        ("preset=mnist-conv", "steps", ["10,000", "20,000"]),
    ],
)
def test_a_slider_ends_where_its_values_stop_making_sense(link, name, last):
    config = read_place(link).config
    stops = stops_for(config, name)
    assert list(stops.values())[-2:] == last and getattr(config, name) in stops


def test_a_tables_batches_end_at_its_rows():
    assert list(stops_for(preset("table"), "batch_size", 48).values())[-2:] == ["32", "all 48"]


def test_training_longer_keeps_the_changes():
    assert after("changes=100:0.5:0", "steps=6000").config.changes == ((100, 0.5, 0),)


def test_hidden_nodes_to_0_and_back_keeps_the_layers():
    assert after("hidden=8,8,8", "width=0", "l2=0.1", "width=5").config.hidden == (5, 5, 5)


def test_classes_down_and_up_keeps_the_points():
    painting = "dataset=painted&classes=3&added=0:0:0,1:1:1,2:2:2"
    assert len(after(painting, "classes=2").config.added) == 2
    assert after(painting, "classes=2", "classes=3").config == read_place(painting).config


def test_another_2d_set_keeps_a_changed_network_and_offers_its_defaults():
    assert after("noise=0.3", "steps=6000", "dataset=spiral").config == preset("spiral")
    kept = after("hidden=3&activation=tanh&noise=0.3", "dataset=hills")
    assert (kept.config.hidden, kept.config.activation) == ((3,), "tanh")
    assert (kept.config.noise, kept.config.loss, kept.has_own_network) == (0.05, "squared", True)
    assert after(kept.link, "defaults=1").config == preset("hills")
    assert after("hidden=3", "dataset=mnist").config == preset("mnist")


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        ("added=" + ",".join(["0.9:1:0"] * 301), "“Added points” can hold at most 300."),
        ("features=", "“Input features” needs at least one."),
        ("width=65", "“Hidden nodes” must be a whole number from 0 to 64, not '65'."),
        ("nodes_1=2.5", "“Hidden nodes” must be a whole number from 1 to 64, not '2.5'."),
        ("hidden=2.5", "“Hidden nodes” must be a whole number from 1"),
        ("noise=lots", "“Noise” must be a number from 0 to 1, not 'lots'."),
        ("learning_rate=nan", "“Learning rate” must be a number from"),
    ],
    ids=lambda text: text[:12],
)
def test_a_refusal_is_in_the_words_of_its_control(edit, note):
    place = after("seed=4", edit)
    assert place.config == preset(seed=4)
    assert note in place.notes[0]


def test_a_table_run_is_told_apart_by_its_file_target_and_features():
    base = "dataset=table&table=abc&target=kind"
    others = ["table=abd", "target=size", "column=a", "column=a&column=b", "header=no"]
    assert len({read_place(f"{base}&{other}").recipe.key for other in ["", *others]}) == 6
    assert "table=" not in after(base, "dataset=moons").link


def test_a_table_and_its_columns_come_back_with_its_data_set():
    earlier = "dataset=table&table=abc&target=kind&column=a"
    place = after("dataset=moons", "dataset=table", query({"earlier": [earlier]}))
    assert place.recipe == read_place(earlier).recipe


def test_a_refusal_names_the_apps_own_limit():
    for typed in ("0", "5000"):
        assert "from 1 to 1,024" in read_place(f"set_batch_size={typed}").notes[0]


def test_resetting_a_lesson_that_waits_at_step_0_makes_it_wait_again():
    def reset(name):
        return read_place(f"lesson={name}&guess=1&at=9&set_defaults=1", lambda: all_lessons()[0])

    assert reset("neuron").marks["at"] == 0
    assert "at" not in reset("line").marks


def test_a_new_validation_set_is_stratified_but_a_released_links_is_not():
    assert read_place("set_validation_share=0.2").config.stratify
    assert not read_place("validation_share=0.2").config.stratify
    assert not read_place("validation_share=0.2&set_validation_share=0.3").config.stratify
    assert (
        "stratify"
        not in read_place("validation_share=0.2&stratify=true&set_validation_share=0").link
    )


@pytest.mark.parametrize("edit", ["class_weights=balanced", "dataset=xor", "loss=hinge"])
def test_a_threshold_does_not_outlive_its_run(edit):
    assert read_place("tab=mistakes&threshold=0.1").get("threshold") == "0.1"
    assert read_place(f"tab=mistakes&threshold=0.1&set_{edit}").own == {"tab": ["mistakes"]}
