"""Validation rows come out of the training rows, and the test stays unseen until it is revealed."""

import json
from dataclasses import replace

import numpy as np
import pytest

from nn_core import fit, load_dataset, preset
from nn_core.cli import main
from nn_core.config import links
from nn_core.config.kinds import SettingError
from nn_core.figures import render
from nn_core.figures.plots import drawings
from nn_core.lessons.measures import Bounds, check
from nn_core.live.address.place import read_place
from nn_core.model import Model
from nn_core.runs.diagnosis import clean_bill, diagnose
from nn_core.runs.scoring import best_step
from nn_core.tables import load_table

NOISY = {"points": 100, "noise": 0.4, "hidden": (16, 16), "optimizer": "adam", "steps": 400}
OVERFIT = preset("moons", **NOISY, learning_rate=0.03, validation_share=0.4)
LINK = "dataset=xor&steps=20&validation_share=0.2"


def rows(*parts):
    return sorted(row.tobytes() for row in np.concatenate(parts))


@pytest.mark.parametrize("config", [preset("xor"), preset("wave"), preset("mnist", train_size=50)])
def test_validation_takes_training_rows_and_leaves_the_test_alone(config):
    whole, split = load_dataset(config), load_dataset(config.replace(validation_share=0.2))
    assert len(split.y_validation) == len(whole.y_train) / 5
    assert rows(split.x_train, split.x_validation) == rows(whole.x_train)
    np.testing.assert_array_equal(split.x_test, whole.x_test)


def test_a_table_is_scaled_without_its_validation_rows():
    content = "\n".join(["a,b,y", *(f"{n * n % 37},{n % 7},{'pq'[n % 2]}" for n in range(50))])
    whole, split = (
        load_table(content.encode(), "t.csv", "y", preset("table", validation_share=share))[0]
        for share in (0, 0.25)
    )
    assert rows(split.plane.train, split.plane.validation) == rows(whole.plane.train)
    np.testing.assert_array_equal(split.plane.test, whole.plane.test)
    assert len(split.x_validation) == 10 and abs(split.x_train.mean(axis=0)).max() < 1e-6


def test_early_stopping_keeps_the_network_of_the_best_step():
    last, kept = fit(OVERFIT), fit(OVERFIT.replace(keep="best"))
    step = best_step(last.history)
    assert 0 < step == kept.final.step == Model.from_run(kept).step < 400
    assert kept.final.validation_loss == min(s.validation_loss for s in last.history)
    shorter = fit(OVERFIT.replace(steps=step))
    np.testing.assert_array_equal(kept.network.weights[0], shorter.network.weights[0])
    assert "steps" not in diagnose(kept).fix
    with pytest.raises(SettingError, match="validation"):
        preset(keep="best")
    assert read_place(f"{LINK}&keep=best&set_validation_share=0").config.keep == "last"


@pytest.mark.parametrize("config", [OVERFIT, preset("wave", validation_share=0.3, steps=50)])
def test_nothing_said_or_drawn_depends_on_the_test_rows(config):
    def told(data):
        run = fit(config, data)
        goal = check(run, {"test_accuracy": Bounds(0.5)})
        assert goal["lines"][0]["label"].startswith("Validation")
        figures = drawings(run)
        drawn = [render(figures[name], "png") for name in figures if name != "network"]
        return diagnose(run), clean_bill(run), goal, run.outcome, drawn

    data = load_dataset(config)
    assert told(data) == told(replace(data, y_test=data.y_test[::-1]))


def test_the_browser_is_sent_no_test_figure_or_point_until_they_are_revealed(ask):
    def sent(link):
        header, arrays = ask(view="run", link=link)
        parts = set(arrays["scene.points"][:, 3])
        scores = header["frames"]
        while "end" not in header:
            header, _ = ask(view="run", link=link, film=header["film"], have=20, want=48)
        scores += [header["end"]["final"], header["end"]["withOff"]]
        assert all(each["validation_loss"] for each in scores)
        return parts, {each[k] is None for each in scores for k in ("test_loss", "test_accuracy")}

    assert sent(f"{LINK}&off=1:1") == ({1, 2}, {True})
    assert sent(f"{LINK}&off=1:1&reveal=1") == ({0, 1, 2}, {False})


def test_a_run_that_keeps_its_best_step_still_plays_to_its_last(ask):
    link = links.query(links.write(OVERFIT.replace(keep="best")))
    header, _ = ask(view="run", link=link)
    while "end" not in header:
        header, _ = ask(view="run", link=link, film=header["film"], have=400, want=48)
    final, end = fit(OVERFIT.replace(keep="best")).final, header["end"]
    assert (end["final"]["step"], end["best"]["step"]) == (400, final.step)
    assert end["final"]["validation_loss"] == final.validation_loss


def test_the_test_digits_mistakes_wait_for_reveal(ask):
    link = "dataset=mnist&validation_share=0.1"
    assert "Reveal" in ask(view="mistakes", link=link)[0]["problem"]
    assert "problem" not in ask(view="mistakes", link=f"{link}&reveal=1")[0]


@pytest.mark.parametrize(
    "edit", ["l2=0.1", "width=3", "steps=30", "off=1:1", "hand=0:1:1:1:2", "keep=best", "seed=1"]
)
def test_any_change_hides_the_test_again(edit):
    assert not read_place(f"{LINK}&reveal=1&at=3").is_sealed
    assert read_place(read_place(f"{LINK}&reveal=1&set_{edit}").link).is_sealed


def test_the_command_reports_validation(capsys):
    for flags in ([], ["--validation-share", "0.2"]):
        assert main(["train", "--steps", "30", "--json", *flags]) == 0
    plain, held = map(json.loads, capsys.readouterr().out.splitlines())
    final = fit(preset(steps=30, validation_share=0.2)).final
    assert plain["validation_accuracy"] is plain["validation_loss"] is None
    assert held["validation_accuracy"] == final.validation_accuracy
    assert (held["validation_loss"], held["rows"]) == (final.validation_loss, 400)


def test_an_edit_by_hand_ends_early_stopping_which_could_hide_it():
    config = read_place(f"{LINK}&keep=best&set_hand=4:1:1:1:-30").config
    assert (config.keep, config.hand) == ("last", ((4, 1, 1, 1, -30),))
    assert read_place(f"{LINK}&keep=best&hand=4:1:1:1:-30&set_hand=").config.keep == "best"
