"""What goes on inside each layer: the size of its gradient, and the spread of its numbers."""

import numpy as np

from ..activations import ACTIVATIONS
from ..arrays import Array
from ..batch_norm import norm_places
from ..losses import ClassWeights, loss_function
from ..network import Network, backward, forward
from .explanations import by_node

BINS = 41  # odd, so that 0 is in the middle of one
FLAT = 0.1  # an activation is flat where its slope is under this share of its steepest
MOSTLY = 0.9  # a node is saturated if it is flat for this share of the examples
RANGES = {name: each.limits for name, each in ACTIVATIONS.items() if each.limits}


def gradient_sizes(
    network: Network,
    values: list[Array],
    targets: Array,
    loss: str,
    class_weights: ClassWeights = (),
) -> Array:
    """For each layer, the root mean square of its weights' gradients."""
    if trained := network.unfolded:  # the gradients of training, without batch normalisation's
        sizes = gradient_sizes(trained, forward(trained, values[0]), targets, loss, class_weights)
        return np.delete(sizes, norm_places(trained.layers))
    _, slope = loss_function(loss, class_weights)(values[-1], targets)
    layers = backward(network, values, slope).weights
    return np.sqrt([np.square(layer, dtype=np.float64).mean() for layer in layers])


def stuck_nodes(outputs: Array, activation: str) -> int:
    """How many of a hidden layer's nodes are dead (ReLU) or saturated (sigmoid and tanh)."""
    record = ACTIVATIONS[activation]
    if record.can_die:
        return int((~outputs.any(axis=0)).sum())
    if not record.limits:
        return 0
    if record.needs_sums:  # so look up the slope at which it gives each output
        sums = np.sinh(np.linspace(-6, 6, 2001))
        order = np.argsort(known := record.apply(sums))
        slopes = np.interp(outputs, known[order], np.abs(record.slope(sums))[order])
    else:
        slopes = record.slope(outputs)
    is_flat = slopes < FLAT * record.steepest
    return int((is_flat.mean(axis=0) >= MOSTLY).sum())


def histograms(layers: list[Array], span: tuple[float, float] | None = None) -> tuple[Array, Array]:
    """The share of each layer's numbers in each bin, (layers, BINS), and the span of the bins."""
    layers = [np.nan_to_num(layer.astype(np.float64), posinf=0, neginf=0) for layer in layers]
    if span is None:
        most = max(float(np.abs(layer).max()) for layer in layers) or 1.0
        span = (-most if any(layer.min() < 0 for layer in layers) else 0.0, most)
    shares = [np.histogram(layer, BINS, span)[0] / layer.size for layer in layers]
    return np.array(shares), np.array(span)


@np.errstate(all="ignore")  # the last step before diverging may overflow
def examine(
    network: Network, inputs: Array, targets: Array, loss: str, class_weights: ClassWeights = ()
) -> dict[str, Array]:
    """Each layer's statistics on some examples. With no hidden layer, outputs are scores."""
    values = forward(network, inputs)
    hidden = values[1:-1]
    span = ACTIVATIONS[network.activation].limits if hidden else None
    outputs, output_span = histograms(hidden or values[-1:], span)
    weights, weight_span = histograms(list(network.weights))
    return {
        "gradients": gradient_sizes(network, values, targets, loss, class_weights),
        "stuck": np.array([stuck_nodes(by_node(layer), network.activation) for layer in hidden]),
        "outputs": outputs,
        "outputsSpan": output_span,
        "weights": weights,
        "weightsSpan": weight_span,
    }
