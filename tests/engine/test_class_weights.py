"""Class weights: the weighted loss, everywhere that it is minimised, measured or shown."""

import numpy as np
import pytest
from sklearn.metrics import log_loss, recall_score
from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight

from nn_core import Dataset, Refusal, fit, forward, load_dataset, preset, using
from nn_core.by_hand.problem import run_problem, value_of
from nn_core.by_hand.stages import stages
from nn_core.datasets.dataset import class_targets
from nn_core.estimator import NetworkClassifier
from nn_core.live.running.scenes import flat_weights
from nn_core.losses import LOSSES, balanced_weights, cross_entropy, loss_function, weighted_by_class
from nn_core.runs import stacking
from nn_core.runs.loss_surface import Sheet
from nn_core.runs.scoring import probabilities, rows_of_each_class, score, weighted_sample

RARE = preset("moons", rare_share=0.05, noise=0.3, class_weights="balanced", steps=60)


def own_cross_entropy(scores, targets):
    return cross_entropy(scores, targets)


def test_balanced_weights_are_scikit_learns():
    answers = np.repeat([0, 1, 3], [50, 7, 2])
    theirs = compute_class_weight("balanced", classes=np.array([0, 1, 3]), y=answers)
    assert balanced_weights(answers, 4) == pytest.approx([*theirs[:2], 1, theirs[2]])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["softmax", "hinge", "squared", "sigmoid"])
def test_a_weight_counts_as_so_many_copies_of_the_example(name, classes):
    answers, weights = np.arange(7) % classes, (1.0, 4.0, 2.0)[:classes]
    targets = class_targets(classes, name)[answers]
    scores = np.random.default_rng(0).normal(size=targets.shape)
    copies = np.take(weights, answers).astype(int)
    loss, slope = LOSSES[name](scores.repeat(copies, 0), targets.repeat(copies, 0))
    slope, more = np.add.reduceat(slope, copies.cumsum() - copies), copies.mean()
    by_class = weighted_by_class(LOSSES[name], weights, scores, targets)
    for found in loss_function(name, weights)(scores, targets), by_class:
        assert found[0] == pytest.approx(loss * more)
        assert found[1] == pytest.approx(slope * more)


def test_the_curves_and_the_landscape_show_the_weighted_loss():
    run = fit(RARE)
    data, network = run.data, run.network
    odds = probabilities(forward(network, data.x_train)[-1])
    weights = compute_sample_weight("balanced", data.y_train)
    expected = pytest.approx(log_loss(data.y_train, odds, sample_weight=weights), rel=1e-4)
    assert run.history[-1].train_loss == expected
    basis = np.stack([flat_weights(network)] * 3)
    sheet = Sheet.through(basis, network, *weighted_sample(RARE, data))
    assert sheet.heights(np.zeros((1, 2)), "softmax", 0, 0)[0] == expected


def test_an_own_loss_is_weighted_as_a_built_in_one_is():
    own, built_in = fit(using(RARE, loss=own_cross_entropy)), fit(RARE)
    assert own.final.test_loss == pytest.approx(built_in.final.test_loss, rel=1e-4)


@pytest.mark.parametrize("loss", ["softmax", "hinge"])
def test_stacked_runs_equal_each_run_alone(loss):
    cells = [RARE.replace(loss=loss, seed=seed, learning_rate=0.1 / (1 + seed)) for seed in (0, 1)]
    for run in stacking.advance(cells, load_dataset(RARE), None, 60).runs:
        alone = fit(run.config)
        assert np.array_equal(flat_weights(run.network), flat_weights(alone.network))
        assert run.final.test_loss == alone.final.test_loss


def test_regression_takes_no_notice():
    config = preset("slope", steps=20)
    assert (
        fit(config.replace(class_weights="balanced")).final.test_loss == fit(config).final.test_loss
    )


def test_step_by_step_shows_the_class_weight():
    run = fit(RARE.replace(activation="tanh"))
    problem, weight = run_problem(run, int(run.data.y_train.argmax())), (0, 0, 0)
    loss, slope = (stage for stage in stages(problem) if "c × (" in stage.formula)
    assert loss.lines[-2] == ("c", "", "10")
    assert all(line.working.startswith("10 × (") for line in (loss.lines[-1], *slope.lines))
    gradient = value_of(problem.gradients, weight)
    assert gradient == pytest.approx(problem.estimate(weight), rel=1e-5)
    moved = value_of(problem.network, weight) - value_of(problem.updated.network, weight)
    assert moved == pytest.approx(problem.learning_rate * gradient)


def test_the_classifier_takes_class_weight():
    data = load_dataset(RARE.replace(points=2000, noise=0.5))

    def recall(**settings):
        model = NetworkClassifier(steps=300, **settings).fit(data.x_train, data.y_train)
        return recall_score(data.y_test, model.predict(data.x_test))

    assert recall(class_weights="balanced") > recall() + 0.3
    with pytest.raises(Refusal, match="class_weights"):
        recall(class_weights={0: 1, 1: 5})


def test_live_figures_of_a_large_table_keep_a_rare_class():
    y = (np.arange(60_000) % 2000 == 0).astype(np.intp)
    x = (np.random.default_rng(0).normal(size=(len(y), 3)) + y[:, None]).astype(np.float32)
    rows = rows_of_each_class(y, 500)
    assert (len(set(rows)), y[rows].sum()) == (500, 30)
    run = fit(preset("table", class_weights="balanced", steps=30), Dataset(x, y, x, y, ("a", "b")))
    whole, live = score(run.config, run.data, run.network, 30, None, None), run.history[-1]
    assert live.train_loss == pytest.approx(whole.train_loss, rel=0.03)
    own = score(using(run.config, loss=own_cross_entropy), run.data, run.network, 30)
    assert own.train_loss == pytest.approx(live.train_loss, rel=1e-4)
    assert live.test_accuracy == pytest.approx(whole.test_accuracy, abs=0.02)
