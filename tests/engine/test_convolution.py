"""Convolution, pooling and dropout: against their definitions, finite differences and PyTorch."""

import numpy as np
import pytest

from nn_core import Dataset, backward, fit, forward, load_dataset, preset, step, train
from nn_core.activations import ACTIVATIONS
from nn_core.convolution import convolution_forward
from nn_core.dropout import dropout_mask
from nn_core.initialization import new_network
from nn_core.losses import cross_entropy
from nn_core.network import weight_shapes
from nn_core.pooling import max_pool, max_pool_backward
from nn_core.runs.explanations import input_gradients
from nn_core.training import Rule, begin, draw_masks


def problem(conv, hidden, activation="tanh", dropout=0.0, examples=3):
    """A float64 network on 20×20 pictures, with a batch and its masks."""
    random = np.random.default_rng(0)
    network = new_network((400, *conv, *hidden, 4), activation, "auto", True, random, len(conv))
    arrays = (*network.weights, *network.biases)
    network = network.with_parameters([a + random.normal(0, 0.1, a.shape) for a in arrays])
    masks = draw_masks(preset(dropout=dropout), network, examples, 1)
    return network, random.random((examples, 400)), np.eye(4)[:examples], masks


def test_a_filter_sums_the_window_at_each_place():
    random = np.random.default_rng(0)
    pictures, filters = random.random((2, 3, 7, 7)), random.random((5, 5, 3, 4))
    biases = random.random((1, 4))
    maps = convolution_forward(pictures.reshape(2, -1), filters.reshape(75, 4), biases)
    assert maps.shape == (2, 4, 3, 3)
    for example, number, top, left in np.ndindex(maps.shape):
        window = pictures[example, :, top : top + 5, left : left + 5].transpose(1, 2, 0)
        expected = (window * filters[..., number]).sum() + biases[0, number]
        assert maps[example, number, top, left] == pytest.approx(expected)


def test_pooling_keeps_the_largest_and_a_tie_has_one_winner():
    maps = np.array([[[[1.0, 2, 7, 7], [4, 3, 7, 7]]]])
    assert max_pool(maps).tolist() == [[[[4, 7]]]]
    back = max_pool_backward(maps, np.array([[[[10.0, 20]]]]))
    assert back.tolist() == [[[[0, 0, 20, 0], [10, 0, 0, 0]]]]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(
    ("conv", "hidden", "dropout"),
    [((2,), (), 0), ((2, 3), (5,), 0), ((3, 1), (5, 4), 0.3), ((), (5, 4), 0.5)],
)
def test_gradients_match_finite_differences(conv, hidden, dropout, activation):
    network, inputs, targets, masks = problem(conv, hidden, activation, dropout)
    values = forward(network, inputs, masks)
    found = backward(network, values, cross_entropy(values[-1], targets)[1], masks)
    arrays, random = [*network.weights, *network.biases], np.random.default_rng(1)
    for at, gradient in enumerate(found.weights + found.biases):
        assert gradient.shape == arrays[at].shape
        nudge, losses = 1e-7 * random.normal(size=gradient.shape), []
        for moved in (arrays[at] + nudge, arrays[at] - nudge):
            other = network.with_parameters([*arrays[:at], moved, *arrays[at + 1 :]])
            losses.append(cross_entropy(forward(other, inputs, masks)[-1], targets)[0])
        change = (losses[0] - losses[1]) / 2
        assert change == pytest.approx((gradient * nudge).sum(), rel=1e-5, abs=1e-14)


def test_input_gradients_match_finite_differences():
    network, inputs, mix, _ = problem((2, 3), (5,))
    nudge = 1e-7 * np.random.default_rng(1).normal(size=inputs.shape)
    change = (forward(network, inputs + nudge)[-1] - forward(network, inputs - nudge)[-1]) / 2
    expected = (input_gradients(network, inputs, mix) * nudge).sum(axis=1)
    np.testing.assert_allclose((change * mix).sum(axis=1), expected, rtol=1e-5)


def test_steps_match_pytorch():
    torch = pytest.importorskip("torch")
    functional = torch.nn.functional
    network, inputs, targets, masks = problem((3, 4), (6,), "relu", 0.3)
    inputs[:, :160] = 0  # a blank margin, where pooling meets ties
    weights = [torch.tensor(array, requires_grad=True) for array in network.weights]
    biases = [torch.tensor(array, requires_grad=True) for array in network.biases]
    optimizer, memory = torch.optim.SGD(weights + biases, 0.05, momentum=0.9), ()
    for number in range(1, 6):
        values = torch.tensor(inputs).reshape(-1, 1, 20, 20)
        for layer, bias in zip(weights[:2], biases[:2], strict=True):
            filters = layer.reshape(5, 5, -1, layer.shape[1]).permute(3, 2, 0, 1)
            values = functional.max_pool2d(functional.conv2d(values, filters, bias[0]).relu(), 2)
        values = (values.flatten(1) * torch.tensor(masks[0]) @ weights[2] + biases[2]).relu()
        scores = values * torch.tensor(masks[1]) @ weights[3] + biases[3]
        optimizer.zero_grad()
        functional.cross_entropy(scores, torch.tensor(targets)).backward()
        optimizer.step()
        rule = Rule(optimizer="momentum")
        network, _, memory = step(network, inputs, targets, 0.05, 0, rule, memory, number, masks)
    for ours, theirs in zip(network.weights + network.biases, weights + biases, strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-10)


def test_shapes_and_sizes_agree():
    assert weight_shapes((784, 8, 16, 64, 10), 2) == [(25, 8), (200, 16), (256, 64), (64, 10)]
    network, inputs, *_ = problem((2, 3), (5,))
    assert network.sizes == (400, 2, 3, 5, 4)
    shapes = [values.shape for values in forward(network, inputs)]
    assert shapes == [(3, 400), (3, 2, 16, 16), (3, 3, 4, 4), (3, 5), (3, 4)]
    assert forward(network, inputs[:0])[-1].shape == (0, 4)


@pytest.mark.parametrize("pixels", [30, 49, 64])
def test_pictures_that_do_not_fit_are_refused(pixels):
    x, y = np.zeros((4, pixels), np.uint8), np.arange(4) % 2
    with pytest.raises(ValueError, match="square images"):
        fit(preset("mnist-conv"), Dataset(x, y, x, y, ("a", "b")))


def test_dropout_drops_its_share_and_keeps_the_average():
    mask = dropout_mask((400, 100), 0.3, np.random.default_rng(0))
    assert mask.dtype == np.float32
    assert ((mask == 0).mean(), mask.mean()) == pytest.approx((0.3, 1), abs=0.01)


def test_dropout_spares_the_inputs_and_is_drawn_afresh():
    config = preset("moons", hidden=(30, 20), dropout=0.5)
    network = begin(config, load_dataset(config)).network
    first, second = (draw_masks(config, network, 10, number) for number in (1, 2))
    assert [mask.shape for mask in first] == [(10, 30), (10, 20)]
    assert not np.array_equal(first[0], second[0])


def test_a_run_goes_on_from_any_step():
    config = preset("mnist-conv-best", conv=(2, 3), hidden=8, batch_size=8, steps=6, dropout=0.2)
    data = load_dataset(config)
    _, middle, whole = train(config, data, stops=[3, 6])
    _, resumed = train(config, data, start=middle, stops=[6])
    for one, other in zip(whole.network.weights, resumed.network.weights, strict=True):
        assert one.dtype == np.float32
        np.testing.assert_array_equal(one, other)
