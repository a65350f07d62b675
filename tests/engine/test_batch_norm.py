"""Batch normalisation: its gradients, its folding, and what it is for."""

from dataclasses import replace

import numpy as np
import pytest

from nn_core import backward, diagnose, fit, forward, load_dataset, preset, sweep, train
from nn_core.batch_norm import BATCH_NORM, EPSILON, norm_places
from nn_core.by_hand.problem import run_problem
from nn_core.losses import cross_entropy, penalty
from nn_core.model import Model, load_model, model_bytes
from nn_core.runs.anatomy import examine
from nn_core.runs.explanations import class_examples, learned_weights
from nn_core.runs.remedies import usual_rate
from nn_core.training import begin, draw_masks

SMALL = preset("circles", hidden=(4, 3), batch_norm=True, steps=30)


@pytest.mark.parametrize("activation", ["tanh", "gelu"])
@pytest.mark.parametrize("dropout", [0, 0.3])
def test_its_gradients_match_finite_differences(activation, dropout):
    config, random = SMALL.replace(activation=activation, dropout=dropout), np.random.default_rng(0)
    start = begin(config, load_dataset(config)).network
    arrays = [
        random.normal(size=a.shape) for a in (*start.unfolded.weights, *start.unfolded.biases)
    ]
    network, masks = start.unfolded.with_parameters(arrays), draw_masks(config, start, 6, 1)
    x, targets = random.normal(size=(6, 2)), np.eye(2)[np.arange(6) % 2]
    values = forward(network, x, masks)
    found = backward(network, values, cross_entropy(values[-1], targets)[1], masks)
    assert network.layers.count(BATCH_NORM) == 2 and len(masks) == 2 * bool(dropout)
    for array, gradient in zip(arrays, found.weights + found.biases, strict=True):
        for place in np.ndindex(array.shape):
            losses = []
            for nudge in (1e-6, -2e-6):
                array[place] += nudge
                losses.append(cross_entropy(forward(network, x, masks)[-1], targets)[0])
            array[place] += 1e-6
            assert gradient[place] == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-6)


def test_the_folded_network_answers_with_the_running_averages():
    run = fit(SMALL)
    trained, values = run.network.unfolded, run.data.x_test
    for at, (mean, variance) in zip(norm_places(trained.layers), trained.averages, strict=True):
        standard = (values @ trained.weights[at - 1] - mean) / np.sqrt(variance + EPSILON)
        values = np.maximum(standard * trained.weights[at] + trained.biases[at], 0)
    scores = values @ trained.weights[-1] + trained.biases[-1]
    np.testing.assert_allclose(forward(run.network, run.data.x_test)[-1], scores, atol=1e-5)
    saved = load_model(model_bytes(Model.from_run(run)))
    assert saved.config.batch_norm
    np.testing.assert_allclose(saved.scores(run.data.x_test), scores, atol=1e-5)


@pytest.mark.repeats(after=1)
@pytest.mark.parametrize("seed", range(2))
def test_six_sigmoid_layers_learn_circles_only_with_it(seed):
    config = preset("circles", hidden=(8,) * 6, activation="sigmoid", seed=seed)
    run = fit(config.replace(batch_norm=True))
    assert run.final.test_accuracy > 0.95 and diagnose(run) is None
    assert fit(config).final.test_accuracy < 0.7


def test_a_run_is_the_same_resumed_or_in_a_sweep():
    config = SMALL.replace(optimizer="adam", learning_rate=0.01, l2=0.01)
    whole = fit(config)
    *_, half = train(config, whole.data, stops=[11])
    *_, resumed = train(config, whole.data, start=half, stops=[config.steps])
    cell, _ = sweep(config, {"seed": [0, 1]})
    for other in (resumed.network, cell.network):
        assert all(map(np.array_equal, other.weights, whole.network.weights))
    assert cell.final.test_loss == whole.final.test_loss


def test_it_can_be_switched_on_or_off_part_way():
    config = SMALL.replace(optimizer="adam", learning_rate=0.01)
    data, plain = load_dataset(config), config.replace(batch_norm=False)
    for first, second in [(config, plain), (plain, config)]:
        *_, half = train(first, data, stops=[10])
        *_, end = train(second, data, start=half, stops=[20])
        assert np.isfinite(end.loss) and bool(end.network.unfolded) == second.batch_norm


def test_figures_are_those_of_the_weights_that_train():
    run = fit(SMALL.replace(l2=0.01, off=[(1, 1)]))
    trained = run.snapshot.network.unfolded
    assert run.final.penalty == pytest.approx(float(penalty(trained.weights, 0.01, 0)))
    inputs, targets = run.data.batch(np.arange(50), "softmax")
    values = forward(trained, inputs)
    first = backward(trained, values, cross_entropy(values[-1], targets)[1]).weights[0]
    sizes = examine(run.snapshot.network, inputs, targets, "softmax")["gradients"]
    assert len(sizes) == 3 and sizes[0] == pytest.approx(np.sqrt((first**2).mean()), rel=1e-4)


def test_a_weight_image_keeps_none_of_its_random_start():
    run = fit(preset("mnist", hidden=4, batch_norm=True, steps=20, train_size=200))
    start = begin(run.config, run.data).network
    learned, _ = learned_weights(run.network, start, class_examples(run.data), False)
    blank = ~run.data.x_train.any(axis=0)
    assert blank.any() and not learned[blank].any() and learned[~blank].any()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"bias": False}, "needs biases"),
        ({"batch_size": 1}, "2 or more"),
    ],
)
def test_what_it_cannot_do_is_refused_with_the_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        replace(SMALL, **settings)


def test_step_by_step_says_that_it_cannot_show_it():
    with pytest.raises(ValueError, match="works on a whole batch"):
        run_problem(fit(SMALL), 0)


@pytest.mark.parametrize("step", [0, 30])
def test_a_weight_set_by_hand_is_the_one_that_is_shown(step):
    edits = [(step, 1, 2, 3, 0.7), (step, 2, 0, 1, -1.5), (step, 3, 1, 2, 2)]
    data, stops = load_dataset(SMALL), [step]
    before, after = (
        [*train(c, data, stops=stops)][-1].network for c in (SMALL, SMALL.replace(hand=edits))
    )
    wanted = before.copy()
    wanted.weights[0][1, 2], wanted.biases[1][0, 0], wanted.weights[2][0, 1] = 0.7, -1.5, 2
    for ours, theirs in zip(
        after.weights + after.biases, wanted.weights + wanted.biases, strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_training_goes_on_from_weights_that_were_changed_in_a_snapshot():
    data = load_dataset(SMALL)
    *_, half = train(SMALL, data, stops=[10])
    half.network.weights[-1][:] = 0
    *_, end = train(SMALL.replace(learning_rate=1e-9), data, start=half, stops=[11])
    assert np.abs(end.network.weights[-1]).max() < 1e-6


def test_raw_pixels_are_not_blamed_when_their_scale_is_normalised_away():
    config = preset("mnist", pixels="raw", batch_norm=True, hidden=8, steps=20, train_size=500)
    assert usual_rate(config) == usual_rate(config.replace(pixels="unit"))
    finding = diagnose(fit(config.replace(learning_rate=5)))
    assert finding and "pixels" not in finding.fix
