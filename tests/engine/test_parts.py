"""Each part's record is true of its function, and a network's list of layers is what it runs."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from onnx.reference import ReferenceEvaluator

from nn_core import Network, backward, fit, forward, load_dataset, preset, train
from nn_core.activations import ACTIVATIONS, Activation
from nn_core.convolution import CONVOLUTION
from nn_core.export import script
from nn_core.export.onnx_graph import onnx_bytes
from nn_core.layers import DENSE, FixedLayer, Layer
from nn_core.losses import LOSSES, cross_entropy
from nn_core.model import Model, model_bytes
from nn_core.network import ACTIVATION, DROPOUT
from nn_core.optimizers import OPTIMIZERS
from nn_core.pooling import POOLING
from nn_core.runs.scoring import probabilities
from nn_core.schedules import rates_after
from nn_core.training import begin

SIGNS = {"×": "*", "−": "-", "½": "0.5", "²": "**2", "³": "**3", "ln": "log", ", else": " else"}


def worked_out(formula, **numbers):
    """The value of a formula as students are shown it."""
    formula = formula.partition(", with")[0].replace("t = 1", "t == 1")
    for sign, meaning in SIGNS.items():
        formula = formula.replace(sign, meaning)
    return eval(formula, vars(math) | numbers)


@pytest.mark.parametrize("activation", ACTIVATIONS.values(), ids=ACTIVATIONS)
@pytest.mark.parametrize("z", [-1.7, -0.2, 0.6, 2.3])
def test_an_activations_formulas_are_its_functions(activation, z):
    h, sums = float(activation.apply(np.array(z))), np.array([z])
    assert worked_out(activation.formula, z=z) == pytest.approx(h, abs=1e-5)
    inner = re.search(r"tanh\(.*\)(?=\))", activation.formula)
    g = worked_out(inner[0], z=z) if inner else None
    slope = worked_out(activation.slope_formula, z=z, h=h, g=g)
    assert slope == pytest.approx(activation.slope_at(sums)[0], abs=1e-4)


@pytest.mark.parametrize("name", [name for name in LOSSES if LOSSES[name].log_odds])
@pytest.mark.parametrize("s", [-1.3, 0.4, 2])
def test_a_losss_formulas_are_its_function(name, s):
    loss = LOSSES[name]
    p = worked_out(loss.probability[1], s=s) if loss.probability else None
    for t in (1, loss.wrong):
        value, slope = loss(np.array([[s]]), np.array([[t]]))
        assert worked_out(loss.formula, s=s, t=t, p=p) == pytest.approx(value)
        assert worked_out(loss.slope_formula, s=s, t=t, p=p) == pytest.approx(slope.item())


def test_sigmoid_cross_entropy_gives_two_classes_one_output_and_its_sigmoid():
    run = fit(preset(loss="sigmoid", steps=50))
    scores = forward(run.network, run.data.x_test)[-1]
    assert scores.shape[1] == 1
    wanted = 1 / (1 + np.exp(-scores[:, 0]))
    np.testing.assert_allclose(probabilities(scores, "sigmoid")[:, 1], wanted, rtol=1e-5)
    assert probabilities(np.zeros((1, 3)), "sigmoid") == pytest.approx(0.5)
    loss, slope = LOSSES["sigmoid"](np.float32([[1e4], [-1e4]]), np.float32([[0], [0]]))
    assert loss == 5000 and slope.tolist() == [[0.5], [0]]


def test_a_network_lists_every_layer():
    config = preset("mnist", conv=2, hidden=3, dropout=0.1, train_size=10)
    layers = begin(config, load_dataset(config)).network.layers
    assert layers == (CONVOLUTION, ACTIVATION, POOLING, DROPOUT, DENSE, ACTIVATION, DROPOUT, DENSE)


@pytest.mark.parametrize("name", ["tanh", "gelu"])
def test_an_activation_can_be_listed_as_a_layer(name):
    plain, x = fit(preset(steps=5, activation=name)).network, np.float32([[0.3, -1], [1, 0.5]])
    listed = replace(plain, activation="relu", layers=(DENSE, ACTIVATIONS[name], DENSE))
    ours, theirs = (backward(n, v := forward(n, x), v[-1]) for n in (listed, plain))
    assert all(map(np.array_equal, ours.weights, theirs.weights))


def test_a_layer_with_no_weights_can_go_anywhere_in_the_list():
    double = FixedLayer(lambda x: 2 * x, lambda x, outputs, slope: 2 * slope)
    plain = fit(preset(steps=5, activation="tanh")).network
    network = replace(plain, layers=(DENSE, double, ACTIVATION, DENSE))
    wide = plain.with_parameters(
        [2 * plain.weights[0], plain.weights[1], 2 * plain.biases[0], plain.biases[1]]
    )
    x = np.float32([[0.3, -1], [1, 0.5]])
    ours, theirs = (backward(n, v := forward(n, x), v[-1]) for n in (network, wide))
    np.testing.assert_allclose(ours.weights[0], 2 * theirs.weights[0], rtol=1e-5)


def test_backward_uses_the_network_and_the_values_that_it_is_given():
    network = fit(preset(steps=50, hidden=(8, 8))).network
    values = forward(network, np.float32([[0.3, -1], [-1, 2]]))
    usual = backward(network, values, values[-1]).weights
    linear = backward(replace(network, activation="linear"), values, values[-1]).weights
    assert usual[1].any() and not np.allclose(usual[0], linear[0])
    values[1] = 0 * values[1]
    assert not backward(network, values, values[-1]).weights[1].any()


def test_a_network_can_be_given_fewer_or_more_weights():
    network, x = fit(preset(steps=1, hidden=(4, 3))).network, np.ones((1, 2))
    fewer = replace(network, weights=network.weights[:-1], biases=network.biases[:-1])
    more = replace(
        network,
        weights=(*network.weights, np.ones((2, 5))),
        biases=(*network.biases, np.ones((1, 5))),
    )
    assert [forward(each, x)[-1].shape for each in (fewer, more)] == [(1, 3), (1, 5)]


def test_a_plain_function_can_stand_in_for_a_part(monkeypatch):
    def doubled(scores, targets):
        return tuple(2 * each for each in cross_entropy(scores, targets))

    wanted = fit(preset(steps=5, learning_rate=0.2)).network.weights[0]
    monkeypatch.setitem(LOSSES, "softmax", doubled)
    monkeypatch.setitem(OPTIMIZERS, "sgd", lambda gradient, memory, step, kept: (gradient / 2, ()))
    np.testing.assert_allclose(fit(preset(steps=5, learning_rate=0.2)).network.weights[0], wanted)


def step(sums):
    """Named like a script's loop variable."""
    return np.tanh(sums)


def leaky(sums, share=0.5):
    return np.maximum(sums, share * sums)


@pytest.mark.parametrize(
    ("function", "cause"), [(step, "name step"), (np.abs, "with def"), (lambda z: z, "with def")]
)
def test_a_part_that_a_script_cannot_copy_is_refused(function, cause, monkeypatch):
    model = Model.from_run(fit(preset(steps=1)))
    monkeypatch.setitem(ACTIVATIONS, "relu", replace(ACTIVATIONS["relu"], apply=function))
    with pytest.raises(ValueError, match=cause):
        script(model)


def test_exports_follow_an_edited_relu(monkeypatch):
    model, x = Model.from_run(fit(preset(steps=50))), np.float32([[0.3, -1], [-1, 2]])
    assert b"Relu" in onnx_bytes(model)
    monkeypatch.setitem(ACTIVATIONS, "relu", replace(ACTIVATIONS["relu"], apply=leaky))
    assert "def leaky(sums, share=0.5):" in script(model)
    (scores,) = ReferenceEvaluator(onnx_bytes(model)).run(None, {"inputs": x})
    np.testing.assert_allclose(scores, model.scores(x), rtol=1e-5)


@pytest.mark.parametrize("save", [model_bytes, script, onnx_bytes])
def test_a_network_that_its_settings_do_not_describe_is_not_saved(save):
    model = Model.from_run(fit(preset(steps=5)))
    own = Layer(lambda x, w, b: -x @ w + b, DENSE.gradients, DENSE.backward)
    weights, biases = model.network.weights, model.network.biases
    with pytest.raises(ValueError, match="has layers of its own"):
        save(replace(model, network=Network(weights, biases, "relu", (own, DENSE))))
    with pytest.raises(ValueError, match="another activation"):
        save(replace(model, network=Network(weights, biases, "tanh")))
    assert save(replace(model, network=Network(weights, biases, "relu", (DENSE, DENSE))))


def test_onnx_says_when_it_has_no_operator(monkeypatch):
    def rounded(sums):
        return np.rint(sums)

    model = Model.from_run(fit(preset(steps=1)))
    monkeypatch.setitem(ACTIVATIONS, "relu", Activation(rounded, np.zeros_like))
    with pytest.raises(ValueError, match="ONNX has no operators for what rounded does"):
        onnx_bytes(model)


@pytest.mark.parametrize("decay", ["linear", "cosine"])
def test_a_decayed_rate_stays_at_zero_past_the_last_step(decay):
    config = preset(decay=decay, steps=10)
    assert [rates_after(config, done)[0] for done in (10, 15, 20)] == [0, 0, 0]
    _, end, later = train(config, load_dataset(config), stops=[10, 25])
    assert later.step == 25 and np.array_equal(later.network.weights[0], end.network.weights[0])


@pytest.mark.parametrize("first", OPTIMIZERS)
@pytest.mark.parametrize("second", OPTIMIZERS)
def test_another_optimizer_goes_on_from_a_snapshot_with_a_fresh_memory(first, second):
    config = preset(optimizer=first, learning_rate=0.01, steps=8)
    data, later = load_dataset(config), config.replace(optimizer=second)
    *_, half = train(config, data, stops=[4])
    ends = [[*train(later, data, start=each)][-1] for each in (half, replace(half, memory=()))]
    is_fresh = np.array_equal(*(end.network.weights[0] for end in ends))
    assert is_fresh == (first != second or first == "sgd")
