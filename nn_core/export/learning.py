"""The parts of a script that define the network and train it."""

import inspect

from .. import convolution, dropout, pooling
from ..config import Config
from ..datasets import distortion, styles
from ..model import Model
from ..network import weight_shapes
from ..schedules import STREAMS
from ..training import HOPELESS_LOSS
from .code import Code
from .copying import copy_module

# For each activation: its formula, and the slope carried back through it.
_ACTIVATIONS = {
    "relu": ("np.maximum(sums, 0)", "slope * (values[layer] > 0)"),
    "leaky_relu": (
        "np.maximum(sums, 0.1 * sums)",
        "np.where(values[layer] > 0, slope, 0.1 * slope)",
    ),
    "tanh": ("np.tanh(sums)", "slope * (1 - values[layer] ** 2)"),
    "sigmoid": ("0.5 + 0.5 * np.tanh(0.5 * sums)", "slope * (values[layer] * (1 - values[layer]))"),
    "linear": ("sums", ""),
}

_LOSSES = {
    "softmax": '''
        def measure(scores, targets):
            """Cross-entropy, -ln(the probability given to the right class), and its slope."""
            shifted = scores - scores.max(axis=1, keepdims=True)  # keeps exp finite
            log_probabilities = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
            loss = -(targets * log_probabilities).sum() / len(scores)
            return loss, (np.exp(log_probabilities) - targets) / len(scores)
        ''',
    "hinge": '''
        def measure(scores, targets):
            """Hinge loss, how far each score falls short of a margin of 1, and its slope."""
            shortfall = np.maximum(1 - targets * scores, 0)
            return shortfall.sum() / len(scores), -targets * (shortfall > 0) / len(scores)
        ''',
    "squared": '''
        def measure(scores, targets):
            """Half the squared error, and its slope."""
            errors = scores - targets
            return 0.5 * (errors**2).sum() / len(scores), errors / len(scores)
        ''',
}

# For each optimizer: what it remembers, and its update.
_OPTIMIZERS = {
    "sgd": (
        (),
        """
        for parameter, gradient in zip(parameters, gradients):  # gradient descent
            parameter -= {rate} * gradient
        """,
    ),
    "momentum": (
        ("velocity",),
        """
        for n, gradient in enumerate(gradients):  # momentum: keep a share of the last move
            velocity[n] = MOMENTUM * velocity[n] + gradient
            parameters[n] -= {rate} * velocity[n]
        """,
    ),
    "adam": (
        ("mean", "square"),
        """
        correction = (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)  # both averages began at zero
        for n, gradient in enumerate(gradients):  # Adam: the average gradient over its usual size
            mean[n] = 0.9 * mean[n] + 0.1 * gradient
            square[n] = 0.999 * square[n] + 0.001 * gradient**2
            parameters[n] -= {rate} * (correction * mean[n] / (np.sqrt(square[n]) + 1e-8))
        """,
    ),
}

DECAYS = {
    "linear": "1 - (step - 1) / STEPS",
    "cosine": "(1 + math.cos(math.pi * (step - 1) / STEPS)) / 2",
}


def _stream(name: str, turn: str = "0") -> str:
    return f"np.random.default_rng([SEED, {STREAMS.index(name)}, {turn}])"


def has_l2(config: Config) -> bool:
    return bool(config.l2) or any(l2 for _, _, l2 in config.changes)


def drops(config: Config) -> bool:
    return bool(config.dropout and config.widths)


def _pull(config: Config, layer: str) -> str:
    """What the penalties add to a layer's gradient."""
    l2, l1 = f" + L2 * weights[{layer}]", f" + L1 * np.sign(weights[{layer}])"
    return l2 * has_l2(config) + l1 * bool(config.l1)


def write_settings(code: Code, model: Model) -> None:
    config = model.config
    code.section("Settings")
    if config.conv:
        code.listing("FILTERS = ", config.conv, "  # in each convolution")
    if config.widths:
        code.listing("HIDDEN = ", config.hidden, "  # nodes in each hidden layer")
    code.add(f"LEARNING_RATE = {config.learning_rate}")
    if has_l2(config):
        code.add(f"L2 = {config.l2}  # lambda: pulls every weight towards zero")
    if config.l1:
        code.add(f"L1 = {config.l1}  # pushes little-used weights all the way to zero")
    if config.optimizer == "momentum":
        code.add(f"MOMENTUM = {config.momentum}")
    if drops(config):
        code.add(f"DROPOUT = {config.dropout}  # the share of hidden nodes silenced in each step")
    if config.styles:
        code.add(f"STYLES = {config.styles}")
    if config.distortion:
        code.add(f"DISTORTION = {config.distortion}")
    code.add(f"BATCH_SIZE = {config.batch_size}\nSTEPS = {config.steps}\nSEED = {config.seed}")
    if model.step is not None:
        why = "the run was paused here" if config.keep == "last" else "the step that was kept"
        code.add(f"STOP = {model.step}  # {why}; STOP = STEPS would finish it")
    if config.hand:
        code.listing("HAND = ", config.hand, "  # step, layer, from (0: bias), to, value")
    if config.changes:
        changes = {
            step: (rate, l2) if has_l2(config) else rate for step, rate, l2 in config.changes
        }
        what = "(learning rate, lambda)" if has_l2(config) else "learning rate"
        code.listing("CHANGES = dict(", changes.items(), f")  # after this step: {what}")


def write_targets(code: Code, model: Model) -> None:
    config, outputs = model.config, model.network.sizes[-1]
    if not model.classes:
        code.add("targets = y_train[:, None]")
    elif outputs == 1:
        code.add("targets = 2 * y_train[:, None].astype(np.float32) - 1  # the class as -1 or +1")
    elif config.loss == "softmax":
        code.add(
            "targets = np.eye(len(CLASSES), dtype=np.float32)[y_train]  # 1 for the right class"
        )
    else:
        code.add("targets = 2 * np.eye(len(CLASSES), dtype=np.float32)[y_train] - 1  # +1 or -1")


def write_network(code: Code, model: Model) -> None:
    config = model.config
    code.section("The network")
    write_targets(code, model)
    widths = "*FILTERS, " * bool(config.conv) + "*HIDDEN, " * bool(config.widths)
    code.add(f"sizes = [x_train.shape[1], {widths}targets.shape[1]]")
    if config.conv:
        copy_module(code, convolution)
        copy_module(code, pooling)
        code.needs("from collections.abc import Sequence", "from itertools import pairwise")
        code.define(inspect.getsource(weight_shapes).strip())
    if drops(config):
        copy_module(code, dropout)
    shapes = "weight_shapes(sizes, len(FILTERS))" if config.conv else "zip(sizes, sizes[1:])"
    write_start(code, config, shapes)
    (_write_layered_passes if config.conv or drops(config) else _write_passes)(code, config)
    code.define(_LOSSES[config.loss if model.classes else "squared"])


def write_start(code: Code, config: Config, shapes: str) -> None:
    init = "zeros" if config.init == "auto" and not config.widths else config.init
    weights, biases = "np.zeros((inputs, outputs))", "np.zeros((1, outputs))"
    if init != "zeros":
        code.add(f"random = {_stream('weights')}")
    code.add("weights, biases = [], []" if config.bias else "weights = []")
    is_hidden = "layer < len(FILTERS + HIDDEN)" if config.conv else "layer < len(HIDDEN)"
    code.add(f"for layer, (inputs, outputs) in enumerate({shapes}):")
    if init == "auto":
        code.add("# He's start keeps signals one size from layer to layer. The last is quieter.", 1)
        code.add(f"spread = np.sqrt(2 / inputs) * (1 if {is_hidden} else 0.05)", 1)
        if config.conv:
            code.add("spread *= 0.25 if layer == 0 else 1  # the first filters start faint", 1)
    if init in ("auto", "small", "large"):
        spread = {"auto": "spread", "small": "0.01", "large": "2.0"}[init]
        weights = f"random.normal(0, {spread}, (inputs, outputs))"
    elif init != "zeros":
        weights = "random.random((inputs, outputs))"
    if init == "uniform":
        biases = "random.random((1, outputs))"
    if init == "mixed" and config.widths:
        code.add(f"hidden = {is_hidden}", 1)
        weights = f"random.normal(0, 0.5, (inputs, outputs)) if hidden else {weights}"
        biases = f"random.normal(0, 0.5, (1, outputs)) if hidden else {biases}"
    code.add(f"start = {weights}\nweights.append(start.astype(np.float32))", 1)
    if config.bias:
        code.add(f"start = {biases}\nbiases.append(start.astype(np.float32))", 1)
    elif "random" in biases and config.widths:
        code.add(f"_ = {biases}  # unused, but it moves the later draws along", 1)


def _write_passes(code: Code, config: Config) -> None:
    def sums(layer: str, inputs: str = "values[-1]") -> str:
        return f"{inputs} @ weights[{layer}]" + f" + biases[{layer}]" * config.bias

    if not config.hidden:
        code.define(f'''
            def forward(x):
                """The inputs and the scores."""
                return [x, {sums("0", "x")}]


            def backward(values, slope):
                """The gradient of each parameter, given the loss's slope at the scores."""
                gradient = values[0].T @ slope{_pull(config, "0")}
                return [gradient{", slope.sum(axis=0, keepdims=True)" * config.bias}]
            ''')
        return
    formula, carried = _ACTIVATIONS[config.activation]
    code.define(f'''
        def forward(x):
            """The inputs, each hidden layer's outputs, and last the scores."""
            values = [x]
            for layer in range(len(HIDDEN)):
                sums = {sums("layer")}
                values.append({formula})  # {config.activation.replace("_", " ")}
            return [*values, {sums("-1")}]
        ''')
    code.add('''
        def backward(values, slope):
            """The chain rule: carry the loss's slope from the scores back to every parameter."""
        ''')
    code.add("for_weights, for_biases = [], []" if config.bias else "for_weights = []", 1)
    code.add("for layer in reversed(range(len(weights))):", 1)
    code.add(f"for_weights.insert(0, values[layer].T @ slope{_pull(config, 'layer')})", 2)
    if config.bias:
        code.add("for_biases.insert(0, slope.sum(axis=0, keepdims=True))", 2)
    code.add("if layer > 0:\n    slope = slope @ weights[layer].T", 2)
    if carried:
        code.add(f"slope = {carried}", 3)
    code.add("return for_weights" + " + for_biases" * config.bias, 1)


def _write_layers(code: Code, config: Config) -> None:
    code.gap(2)
    code.add(f"def make_layers({'masks=()' * drops(config)}):")
    convolutions = "[CONVOLUTION] * len(FILTERS) + " * bool(config.conv)
    code.add(f"layers = {convolutions}[DENSE] * (len(HIDDEN) + 1)", 1)
    if drops(config):
        code.add("for layer, mask in enumerate(masks, len(layers) - len(masks)):", 1)
        code.add("layers[layer] = after_dropout(layers[layer], mask)", 2)
    if config.conv:
        code.add("for layer in range(1, len(FILTERS) + 1):", 1)
        code.add("layers[layer] = after_pooling(layers[layer])", 2)
    code.add("return layers", 1)


def _write_layered_passes(code: Code, config: Config) -> None:
    """As `_write_passes`, through the layers that were copied from the engine."""
    _write_layers(code, config)
    formula, carried = _ACTIVATIONS[config.activation]
    takes, masks = (", masks=()", "masks") if drops(config) else ("", "")
    biases = "biases[layer]" if config.bias else "np.zeros(1)"
    code.define(f'''
        def forward(x{takes}):
            """The inputs, each hidden layer's outputs, and last the scores."""
            values = [x]
            for layer, kind in enumerate(make_layers({masks})):
                sums = kind.forward(values[layer], weights[layer], {biases})
                values.append({formula} if layer < len(weights) - 1 else sums)
            return values


        def backward(values, slope{takes}):
            """The chain rule: carry the loss's slope from the scores back to every parameter."""
            for_weights, for_biases = [], []
            for layer, kind in reversed(list(enumerate(make_layers({masks})))):
                gradient, for_bias = kind.gradients(values[layer], weights[layer], slope)
                for_weights.insert(0, gradient{_pull(config, "layer")})
                for_biases.insert(0, for_bias)
                if layer > 0:
                    slope = kind.backward(values[layer], weights[layer], slope)
                    {f"slope = {carried}" if carried else "# a linear activation leaves it alone"}
            return for_weights{" + for_biases" * config.bias}
        ''')


def write_augmentation(code: Code, config: Config) -> None:
    if config.distortion:
        copy_module(code, distortion)
    if config.styles:
        copy_module(code, styles)


def write_training(code: Code, model: Model) -> None:
    config = model.config
    memories, update = _OPTIMIZERS[config.optimizer]
    code.section("Training")
    write_augmentation(code, config)
    if config.hand:
        _write_hand(code, config)
    code.add("parameters = weights" + " + biases" * config.bias)
    for memory in memories:
        code.add(f"{memory} = [np.zeros_like(parameter) for parameter in parameters]")
    code.add("count, size, losses = len(x_train), min(BATCH_SIZE, len(x_train)), []")
    last = "STEPS" if model.step is None else "STOP"
    code.add(f"for step in range(1, {last} + 1):")
    _write_forward(code, config, write_batch(code, config))
    code.add(
        f"""
        loss, slope = measure(values[-1], targets[rows])
        if not loss < {HOPELESS_LOSS:g}:
            print(f"Diverged at step {{step}}: try a smaller learning rate.")
            break
        gradients = backward(values, slope{", masks" * drops(config)})
        """,
        1,
    )
    if config.decay == "cosine":
        code.needs("import math")
    if config.decay != "none":
        code.add(f"rate = LEARNING_RATE * ({DECAYS[config.decay]})  # {config.decay} decay", 1)
    code.add(update.format(rate="LEARNING_RATE" if config.decay == "none" else "rate"), 1)
    if config.hand:
        code.add("set_by_hand(step)", 1)
    if config.changes:
        code.add(
            f"if step in CHANGES:\n    LEARNING_RATE{', L2' * has_l2(config)} = CHANGES[step]", 1
        )
    code.add(
        f"""
        losses.append(loss)
        if step % max({last} // 10, 1) == 0:
            print(f"step {{step}}: loss {{loss:.4f}}")
        """,
        1,
    )
    if config.off:
        code.gap()
        code.listing("for layer, node in ", config.off, ":  # switched off, counted from 1")
        code.add(f"weights[{'len(FILTERS) + ' * bool(config.conv)}layer][node - 1] = 0", 1)


def _write_hand(code: Code, config: Config) -> None:
    row = "weights[layer - 1][source - 1]" + " if source else biases[layer - 1][0]" * config.bias
    code.define(f'''
        def set_by_hand(done):
            """Put in the values that were chosen after so many steps."""
            for step, layer, source, node, value in HAND:
                if step == done:
                    row = {row}
                    row[node - 1] = value
        ''')
    code.add("set_by_hand(0)")


def write_batch(code: Code, config: Config) -> str:
    """Set `rows`, and give the expression for their inputs as the step meets them."""
    if config.batch_order == "ordered":
        code.add("rows = (np.arange(size) + (step - 1) * size) % count  # in file order", 1)
    elif config.batch_order == "random":
        code.add(f"rows = {_stream('batches', 'step - 1')}.choice(count, size, replace=False)", 1)
    else:
        code.add(
            f"""
            epoch, batch = divmod(step - 1, count // size)
            if batch == 0:  # shuffle afresh for each pass through the data
                order = {_stream("batches", "epoch")}.permutation(count)
            rows = order[batch * size : (batch + 1) * size]
            """,
            1,
        )
    inputs, labels = "x_train[rows]", "y_train[rows]"
    if config.styles:
        code.add(f"random = {_stream('styles', 'step')}", 1)
        code.add(f"images, labels = restyle({inputs}, {labels}, STYLES, random)", 1)
        inputs, labels = "images", "labels"
    if config.distortion:
        code.add(f"random = {_stream('distortion', 'step')}", 1)
        distort = config.source.augmentation.__name__
        code.add(f"images = {distort}({inputs}, DISTORTION, random, {labels})", 1)
        inputs = "images"
    return inputs


def _write_forward(code: Code, config: Config, inputs: str) -> None:
    if drops(config):
        listeners = f"weights[{'len(FILTERS)' if config.conv else 1}:]"
        code.add(f"random = {_stream('dropout', 'step')}", 1)
        code.add(f"shapes = [(size, len(layer)) for layer in {listeners}]", 1)
        code.add("masks = [dropout_mask(shape, DROPOUT, random) for shape in shapes]", 1)
    code.add(f"values = forward({inputs}{', masks' * drops(config)})", 1)
