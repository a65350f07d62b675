"""The backward pass against finite differences, and training against scikit-learn."""

import pickle
from itertools import pairwise, product

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from nn_core import Dataset, Network, Snapshot, forward, load_dataset, preset, step, train
from nn_core.activations import ACTIVATIONS
from nn_core.layers import DENSE, Layer
from nn_core.losses import LOSSES, cross_entropy, hinge, penalty
from nn_core.runs.explanations import class_examples, class_images, input_gradients
from nn_core.training import Rule, begin


def random_network(sizes, activation, random):
    shapes = list(pairwise(sizes))
    weights = tuple(random.normal(size=shape) for shape in shapes)
    return Network(weights, tuple(random.normal(size=(1, n)) for _, n in shapes), activation)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", LOSSES)
def test_a_step_follows_the_finite_difference_gradient(activation, loss):
    random = np.random.default_rng(0)
    options = product([(), (4,), (3, 2, 3)], [2, 3], [0, 0.3], [0, 0.2], [True, False])
    for hidden, classes, l2, l1, bias in options:
        config = preset(
            hidden=hidden,
            activation=activation,
            loss=loss,
            l2=l2,
            l1=l1,
            bias=bias,
            learning_rate=1,
            steps=1,
            batch_size=6,
        )
        x, y = random.normal(size=(6, 2)).astype(np.float32), np.arange(6) % classes
        data = Dataset(x, y, x, y, classes=tuple("abc"[:classes]))
        network = random_network((2, *hidden, data.outputs(loss)), activation, random)
        *_, after = train(config, data, start=Snapshot(0, network))

        pairs = zip(
            network.weights + network.biases,
            after.network.weights + after.network.biases,
            strict=True,
        )
        for index, (array, moved) in enumerate(pairs):
            estimate = np.zeros_like(array)
            for place in np.ndindex(array.shape):
                for sign in (1, -1):
                    array[place] += sign * 1e-6
                    total = LOSSES[loss](forward(network, x)[-1], data.targets(y, loss))[0]
                    estimate[place] += sign * (total + penalty(network.weights, l2, l1)) / 2e-6
                    array[place] -= sign * 1e-6
            frozen = not bias and index >= len(network.weights)
            np.testing.assert_allclose(array - moved, 0 if frozen else estimate, atol=1e-5)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_a_step_changes_none_of_its_arguments(optimizer):
    random, rule = np.random.default_rng(0), Rule("softmax", optimizer, l1=0.1)
    inputs, targets, rate, l2 = random.normal(size=(3, 2)), np.eye(3), np.array(0.1), np.array(0.2)
    network, _, memory = step(
        random_network((2, 4, 3), "linear", random), inputs, targets, rate, l2, rule
    )
    arguments = (network, inputs, targets, rate, l2, rule, memory, 2)
    before = pickle.dumps(arguments)
    moved, *_ = step(*arguments)
    assert pickle.dumps(arguments) == before
    assert not np.array_equal(moved.weights[0], network.weights[0])


def test_a_new_kind_of_layer_learns_through_the_same_loop():
    def neighbours(inputs):
        return np.stack([inputs[:, :-1], inputs[:, 1:]], axis=-1)  # (examples, places, 2)

    def gradients(inputs, weights, slope):
        for_weights = np.einsum("epk,ep->k", neighbours(inputs), slope)[:, None]
        return for_weights, slope.sum(keepdims=True)

    def backward(inputs, weights, slope):
        wider = np.pad(slope, ((0, 0), (1, 1)))
        return wider[:, 1:] * weights[0] + wider[:, :-1] * weights[1]

    # Two weights and one bias, shared by every pair of neighbouring inputs.
    shared = Layer(
        lambda x, weights, bias: neighbours(x) @ weights[:, 0] + bias, gradients, backward
    )
    random = np.random.default_rng(0)
    arrays = [
        random.normal(size=shape) for shape in [(3, 5), (2, 1), (4, 2), (1, 5), (1, 1), (1, 2)]
    ]
    network = Network(tuple(arrays[:3]), tuple(arrays[3:]), "tanh", (DENSE, shared, DENSE))
    x, y = random.normal(size=(6, 3)).astype(np.float32), np.arange(6) % 2
    config, data = preset(learning_rate=1, steps=1), Dataset(x, y, x, y, ("a", "b"))
    *_, after = train(config, data, start=Snapshot(0, network))

    for array, moved in zip(arrays, after.network.weights + after.network.biases, strict=True):
        estimate = np.zeros_like(array)
        for place, sign in product(np.ndindex(array.shape), (1, -1)):
            array[place] += sign * 1e-6
            estimate[place] += sign * cross_entropy(forward(network, x)[-1], np.eye(2)[y])[0] / 2e-6
            array[place] -= sign * 1e-6
        assert np.abs(estimate).max() > 1e-4
        np.testing.assert_allclose(array - moved, estimate, atol=1e-7)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize(
    ("activation", "theirs"),
    [("relu", "relu"), ("tanh", "tanh"), ("sigmoid", "logistic"), ("linear", "identity")],
)
def test_training_matches_scikit_learn(optimizer, activation, theirs):
    config = preset(
        "blobs",
        hidden=(6, 5),
        activation=activation,
        optimizer=optimizer,
        l2=0.01,
        learning_rate=0.01,
        batch_size=20,
        batch_order="ordered",
        steps=50,
    )
    data = load_dataset(config)
    peer = MLPClassifier(
        config.hidden,
        theirs,
        solver="adam" if optimizer == "adam" else "sgd",
        alpha=config.l2 * config.batch_size,
        batch_size=20,
        learning_rate_init=0.01,
        shuffle=False,
        momentum=0.9 if optimizer == "momentum" else 0,
        nesterovs_momentum=False,
        max_iter=1,
    ).fit(data.x_train, data.y_train)
    start = begin(config, data).network.copy()
    peer.coefs_, peer.intercepts_ = list(start.weights), [bias[0] for bias in start.biases]
    peer.set_params(warm_start=True, max_iter=5).fit(data.x_train, data.y_train)

    *_, end = train(config, data)
    for ours, wanted in zip(end.network.weights, peer.coefs_, strict=True):
        np.testing.assert_allclose(ours, wanted, atol=1e-4)


def test_softmax_stays_finite_when_rows_are_far_apart():
    loss, slope = cross_entropy(np.float32([[1e4, 0], [-1e4, -2e4]]), np.float32([[0, 1], [1, 0]]))
    assert loss == 5000
    assert slope.tolist() == [[0.5, -0.5], [0, 0]]


def test_slopes_are_zero_at_the_corners():
    assert hinge(np.ones((1, 1)), np.ones((1, 1)))[1] == 0
    assert ACTIVATIONS["relu"].slope(np.zeros(1)) == 0


def test_input_gradients_match_finite_differences():
    random = np.random.default_rng(1)
    network, x = random_network((3, 4, 2), "tanh", random), random.normal(size=(1, 3))
    nudges = 1e-6 * np.eye(3)
    estimate = (forward(network, x + nudges)[-1] - forward(network, x - nudges)[-1])[:, 1] / 2e-6
    np.testing.assert_allclose(input_gradients(network, x, np.eye(2)[1:])[0], estimate, atol=1e-6)


def test_class_images_without_a_hidden_layer_are_the_weights():
    config = preset("mnist", steps=5)
    data = load_dataset(config)
    *_, end = train(config, data)
    assert np.array_equal(class_images(end.network, class_examples(data)), end.network.weights[0].T)
