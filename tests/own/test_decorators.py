"""A plain function becomes a part, and a run keeps the definition that trained it."""

import pickle
import warnings

import numpy as np
import pytest

import glassnet
from glassnet import Config, fit, forward, load_dataset, preset, sweep, train, using
from nn_core.activations import ACTIVATIONS
from nn_core.live.address.recipe import Recipe
from nn_core.optimizers import OPTIMIZERS
from nn_core.own.slips import PartWarning

pytestmark = [pytest.mark.usefixtures("own_parts"), pytest.mark.filterwarnings("error")]


def same_weights(one, other, tolerance=1e-5):
    pairs = zip(one.network.weights, other.network.weights, strict=True)
    return all(np.allclose(a, b, atol=tolerance) and a.dtype == b.dtype for a, b in pairs)


def scaled(factor):
    @glassnet.activation
    def bent(sums):
        return factor * np.tanh(sums), factor * (1 - np.tanh(sums) ** 2)

    return bent


@pytest.mark.parametrize("more", [{}, {"batch_norm": True, "dropout": 0.2, "hidden": (4, 4)}])
def test_a_students_versions_of_built_in_parts_give_the_same_run(more):
    @glassnet.activation
    def leaky(sums):  # it changes its argument, and returns float64
        slopes = np.where(sums > 0, 1, 0.1)
        sums[sums < 0] *= 0.1
        return sums, slopes

    @glassnet.loss
    def entropy(scores, targets):  # it knows nothing of leading axes
        odds = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
        return float(-np.log(odds[targets == 1]).mean()), (odds - targets) / len(scores)

    @glassnet.optimizer
    def rolling(gradient, memory, step, share=0.5):  # it changes its memory
        velocity = memory[0] if memory else np.zeros(gradient.shape)
        velocity *= share
        velocity += gradient
        return velocity, [velocity]

    config = preset(steps=30, momentum=0.5, **more)
    theirs = fit(config.replace(activation=leaky, loss="entropy", optimizer=rolling, momentum=0.9))
    ours = fit(config.replace(activation="leaky_relu", optimizer="momentum"))
    assert same_weights(theirs, ours)
    assert theirs.final.test_loss == pytest.approx(ours.final.test_loss, rel=1e-4)
    data = load_dataset(config)
    _, half, end = train(theirs.config, data, stops=[15, 30])
    assert same_weights([*train(theirs.config, data, start=half, stops=[30])][-1], end, 0)


def test_own_parts_work_on_images_and_in_a_convolution():
    @glassnet.loss
    def halved(scores, targets):
        return 0.5 * ((scores - targets) ** 2).sum() / len(scores), (scores - targets) / len(scores)

    config = preset("mnist", conv=2, steps=2, train_size=800, batch_size=8)
    data = load_dataset(config)
    ends = [[*train(config.replace(activation=a), data)][-1] for a in (scaled(1), "tanh")]
    assert same_weights(*ends)
    run = fit(preset("mnist", steps=2, train_size=800, loss=halved, learning_rate=0.01))
    assert run.history[0].train_loss == pytest.approx(0.5)  # each target is one 1, and nine 0s


def test_an_own_loss_is_kept_for_regression():
    @glassnet.loss
    def absolute(scores, targets):
        return np.abs(scores - targets).mean(), np.sign(scores - targets) / scores.size

    run = fit(preset("line", loss=absolute))
    errors = forward(run.network, run.data.x_test)[-1][:, 0] - run.data.y_test
    assert run.final.test_loss == pytest.approx(np.abs(errors).mean())


def test_a_loss_for_one_output_causes_no_warning_on_arrays_of_values():
    @glassnet.loss
    def absolute(scores, targets):  # with several outputs, its slope would be too large
        return np.abs(scores - targets).mean(), np.sign(scores - targets) / len(scores)

    config, x = preset("table", loss=absolute, steps=5), np.linspace(0, 1, 30)
    run = fit(config, x, x**2)
    sweep(config, {"seed": [0]}, x, x**2)
    glassnet.check_gradients(config, run.data)
    with pytest.warns(PartWarning, match="slope of absolute is wrong"):
        fit(config, x, x > 0.5)


def test_each_cell_of_a_sweep_is_the_run_that_fit_gives():
    @glassnet.optimizer
    def unit(gradient, memory, step):  # which would be wrong on a stack of runs
        return gradient / (np.linalg.norm(gradient) + 1e-8), memory

    axes = {"activation": [scaled(1), "relu"], "learning_rate": [0.01, 0.1]}
    cells = sweep(preset(steps=20, optimizer=unit), axes)
    assert [cell.config.activation for cell in cells] == ["bent", "bent", "relu", "relu"]
    assert all(same_weights(cell, fit(cell.config), 0) for cell in cells)


def test_defining_a_part_again_replaces_it_but_an_older_run_keeps_its_own():
    config = preset(steps=20, activation=scaled(1))
    old, old_key = fit(config), Recipe(config).key
    scores = forward(old.network, old.data.x_test)[-1]
    scaled(2)
    new = fit(config)
    assert not same_weights(old, new) and same_weights(new, fit(old.config), 0)
    assert np.array_equal(forward(old.network, old.data.x_test)[-1], scores)
    assert old.config != new.config and old.config.activation == "bent"
    assert Recipe(old.config).key == old_key != Recipe(config).key


def test_a_replaced_function_stands_for_itself():
    functions = [scaled(1), scaled(2), scaled(3)]
    cells = sweep(preset(steps=20), {"activation": functions})
    assert len({cell.final.train_loss for cell in cells}) == 3
    assert same_weights(cells[0], fit(preset(steps=20, activation="tanh")))
    assert same_weights(cells[1], fit(preset(steps=20, activation=functions[1])), 0)


def test_a_run_that_diverges_is_given_the_rate_that_its_advice_names():
    @glassnet.activation
    def cube(sums):
        return sums**3, 3 * sums**2

    finding = glassnet.diagnose(fit(preset(steps=100, activation=cube)))
    assert finding.advice.endswith(f" {finding.fix['learning_rate']:g}")


def wobble(sums):
    return sums + np.sin(sums), 1 + np.cos(sums)


def test_a_run_can_be_pickled_with_its_part():
    run = fit(preset(steps=5, activation=glassnet.activation(wobble)))
    content = pickle.dumps(run)
    assert pickle.loads(pickle.dumps(ACTIVATIONS)).keys() == ACTIVATIONS.keys()
    del ACTIVATIONS["wobble"]
    again = pickle.loads(content)
    assert again.config == run.config and same_weights(fit(again.config), run, 0)


def test_a_built_in_part_is_never_replaced():
    before = ACTIVATIONS["relu"]
    with pytest.warns(PartWarning, match='yours is called "my_relu"'):

        @glassnet.activation
        def relu(sums):
            return np.maximum(sums, 0), sums > 0

    assert ACTIVATIONS["relu"] is before and Config(activation=relu).activation == "my_relu"
    assert relu(np.array([-1, 2]))[0].tolist() == [0, 2]


def test_a_record_has_the_facts_that_the_diagnosis_needs():
    def facts(function):
        record = ACTIVATIONS[glassnet.activation(function).part_name]
        return record.limits, record.can_die, record.has_corner

    def clipped(sums):
        return np.clip(sums, 0, 6), (sums > 0) & (sums < 6)

    assert facts(scaled(2)) == ((-2, 2), False, False)
    assert facts(clipped) == ((0, 6), True, True)
    assert facts(wobble) == (None, False, False)

    @glassnet.optimizer
    def signs(gradient, memory, step):
        return np.sign(gradient), memory

    assert OPTIMIZERS["signs"].is_adaptive


def test_a_part_may_use_a_name_that_is_defined_after_it():
    names = {"glassnet": glassnet}
    exec("@glassnet.activation\ndef times(sums):\n    return K * sums, K", names)
    with pytest.raises(ValueError, match=r"times failed at line 3\. NameError: name 'K'"):
        fit(preset(steps=1, activation="times"))
    names["K"] = 2
    assert fit(preset(steps=1, activation="times")).snapshot.step == 1


def test_a_function_that_cannot_be_a_part_is_refused():
    with pytest.raises(ValueError, match="with def"):
        glassnet.activation(lambda sums: (sums, 1))
    with pytest.raises(ValueError, match=r"should begin: def wobble\(scores, targets\)"):
        glassnet.loss(wobble)
    with pytest.raises(ValueError, match=r"only if @glassnet\.activation is above it"):
        Config(activation=np.tanh)


def test_a_wrong_slope_warns_and_still_trains():
    with warnings.catch_warnings(action="ignore"):

        @glassnet.activation
        def uphill(sums):
            return np.tanh(sums), np.tanh(sums) ** 2 - 1

    with pytest.warns(PartWarning, match="slope of uphill is wrong") as caught:
        assert fit(preset(steps=5, activation=uphill)).snapshot.step == 5
    assert caught[0].filename == __file__


def test_every_piece_that_is_given_does_its_work():
    def dense_forward(inputs, weights, biases):
        return inputs @ weights + 2 * biases

    def dense_backward(inputs, weights, slope):
        return slope @ weights.T, 0 * (inputs.T @ slope), slope.sum(axis=0)

    def update(weights, gradient, rate):
        return weights - 3 * rate * gradient

    def l2_penalty(weights, l2):
        return 2 * l2 * (weights**2).sum(), 4 * l2 * weights

    config = preset(steps=10, l2=0.01)
    usual, start = fit(config), next(train(config, load_dataset(config)))
    with pytest.warns(PartWarning, match="Backpropagation"):
        assert not same_weights(fit(using(config, dense_forward=dense_forward)), usual)
        stuck = fit(using(config.replace(l2=0), dense_backward=dense_backward))
    assert same_weights(stuck, start, 0)
    assert same_weights(fit(using(config, update=update)), fit(config.replace(learning_rate=0.6)))
    theirs, ours = fit(using(config, l2_penalty=l2_penalty)), fit(config.replace(l2=0.04))
    assert same_weights(theirs, ours) and theirs.final.penalty == pytest.approx(ours.final.penalty)
    with pytest.raises(ValueError, match="Backpropagation by dense_backward is wrong in layer 2"):
        glassnet.check_gradients(using(config, dense_backward=dense_backward))
