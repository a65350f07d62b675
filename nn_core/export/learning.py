"""The parts of a script that define the network and train it.

Layers, activations, losses, optimizers, initializations and schedules are copied from the engine.
Only the lines that join them up are written here.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from .. import batch_norm, convolution, dropout, layers, losses, pooling
from ..activations import ACTIVATIONS
from ..config import Config
from ..datasets import styles
from ..initialization import INITIALIZATIONS, layer_roles
from ..losses import LOSSES
from ..model import Model
from ..network import ACTIVATION, DROPOUT, Network, with_dropout
from ..optimizers import OPTIMIZERS, gradient_descent
from ..schedules import BATCH_ORDERS, DECAYS
from ..training import HOPELESS_LOSS, for_training
from .code import Code, only_if, stream
from .copying import call, copy_function, copy_name

_LAYERS = {
    "DENSE": layers,
    "CONVOLUTION": convolution,
    "POOLING": pooling,
    "DENSE_WITHOUT_BIAS": batch_norm,
    "BATCH_NORM": batch_norm,
}


def has_l2(config: Config) -> bool:
    return bool(config.l2) or any(l2 for _, _, l2 in config.changes)


def drops(config: Config) -> bool:
    return bool(config.dropouts)


def is_layered(config: Config) -> bool:
    """Whether it needs a list of layers. Dense layers alone are clearer written out."""
    return bool(config.conv or config.dropouts or config.is_normalised)


def in_training(model: Model) -> Network:
    """The network with the layers that it had in training, though not with their numbers."""
    config, network = model.config, model.network
    layers = with_dropout(network.layers, config.dropouts)
    return for_training(Network(network.weights, network.biases, config.activation, layers), config)


def loss_name(model: Model) -> str:
    return (model.config if model.classes else model.config.for_regression()).loss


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
        code.add(f"L2 = {config.l2}  # lambda, for L2 regularisation: keeps the weights small")
    if config.l1:
        code.add(f"L1 = {config.l1}  # L1 regularisation: pushes weights towards zero")
    for name in OPTIMIZERS[config.optimizer].settings:
        code.add(f"{name.upper()} = {getattr(config, name)}")
    if drops(config):
        code.add(f"DROPOUT = {config.dropout}  # the share of hidden nodes switched off each step")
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
    wrong = f"{LOSSES[model.config.loss].wrong:g}"
    is_right = "y_train[:, None] == np.arange(len(CLASSES))"
    if not model.classes:
        return code.add("targets = y_train[:, None]")
    if model.network.sizes[-1] == 1:
        is_right = "y_train[:, None] == 1"
        code.add("# One score is enough for two classes: a positive score means the second.")
    code.add(f"targets = np.where({is_right}, 1, {wrong}).astype(np.float32)")


def write_class_weights(code: Code, model: Model) -> bool:
    """Set `class_weights`, if the run has any."""
    if model.config.class_weights == "none" or not model.classes:
        return False
    code.add(
        f"class_weights = {copy_function(code, losses.balanced_weights)}(y_train, len(CLASSES))"
    )
    return True


def write_network(code: Code, model: Model) -> None:
    config = model.config
    code.section("The network")
    write_targets(code, model)
    widths = "*FILTERS, " * bool(config.conv) + "*HIDDEN, " * bool(config.widths)
    code.add(f"sizes = [x_train.shape[1], {widths}targets.shape[1]]")
    shapes = "zip(sizes, sizes[1:])"
    if config.conv:
        shapes = f"{copy_function(code, convolution.weight_shapes)}(sizes, len(FILTERS))"
    write_start(code, config, shapes)
    if is_layered(config):
        _write_layers(code, model)
        _write_layered_passes(code, config)
    else:
        _write_passes(code, config)
    if LOSSES[loss_name(model)].own:
        code.define("def measure(scores, targets):\n    return own_loss(scores, targets)")
    else:
        copy_function(code, LOSSES[loss_name(model)].function, "measure")


def write_start(code: Code, config: Config, shapes: str) -> None:
    draw = copy_function(code, INITIALIZATIONS[config.init].function)
    first, *others = layer_roles(len(config.widths) + 1, len(config.conv))
    roles = f'["{first}"]'
    if config.conv:
        roles += ' + ["hidden"] * (len(FILTERS + HIDDEN) - 1) + ["output"]'
    elif others:
        roles = '["hidden"] * len(HIDDEN) + ["output"]'
    code.add(f"""
        random, shapes = {stream("SEED", "weights")}, {shapes}
        roles = {roles}
        start = [{draw}(shape, role, random) for shape, role in zip(shapes, roles)]
        weights = [layer[0].astype(np.float32) for layer in start]
        biases = [layer[1].astype(np.float32) for layer in start]  {only_if(config.bias)}
        """)


def _write_passes(code: Code, config: Config) -> None:
    def sums(inputs: str, layer: str) -> str:
        return f"values[{inputs}] @ weights[{layer}]" + f" + biases[{layer}]" * config.bias

    activation, outputs, slope = ACTIVATIONS[config.activation], "", ""
    if activation.own:
        outputs, slope = "activate(sums)[0]", "activate(sums)[1]"
    elif config.hidden:
        outputs = call(code, activation.apply, "sums")
        slope = call(code, activation.slope, "sums" if activation.needs_sums else "values[layer]")
    code.define(f'''
        def forward(x):
            """The forward pass. Returns the inputs, each hidden layer's outputs, and the scores."""
            values = [x]
            for layer in range(len(HIDDEN)):  {only_if(config.hidden)}
                sums = {sums("-1", "layer")}
                values.append({outputs})  # {activation.label}
            return [*values, {sums("-1", "-1")}]


        def backward(values, slope):
            """Backpropagation: from `slope`, the gradient at the scores, find all the others."""
            {"for_weights, for_biases = [], []" if config.bias else "for_weights = []"}
            for layer in reversed(range(len(weights))):
                for_weights.insert(0, values[layer].T @ slope{_pull(config, "layer")})
                for_biases.insert(0, slope.sum(axis=0, keepdims=True))  {only_if(config.bias)}
                if layer > 0:  {only_if(config.hidden)}
                    sums = {sums("layer - 1", "layer - 1")}  {only_if(activation.needs_sums)}
                    slope = slope @ weights[layer].T * {slope}
            return for_weights{" + for_biases" * config.bias}
        ''')


def _write_layers(code: Code, model: Model) -> None:
    config, network = model.config, in_training(model)
    activation = ACTIVATIONS[config.activation]
    apply, slope = "lambda sums: activate(sums)[0]", "activate(sums)[1]"
    if not activation.own:
        apply = copy_function(code, activation.apply)
        slope = call(code, activation.slope, "sums" if activation.needs_sums else "outputs")
    copy_name(code, layers, "FixedLayer")
    copy_name(code, layers, "Layer")
    if config.dropouts:
        copy_function(code, dropout.dropout_mask)
        copy_function(code, dropout.dropout)
    code.define(f"def activation_backward(sums, outputs, slope):\n    return slope * {slope}")
    code.add(f"ACTIVATION = FixedLayer({apply}, activation_backward)")
    known = {getattr(module, name): name for name, module in _LAYERS.items()}
    known |= {ACTIVATION: "ACTIVATION", DROPOUT: "dropout(mask=1)"}
    names = [known[entry] for entry in network.layers]
    for name in filter(_LAYERS.get, names):
        copy_name(code, _LAYERS[name], name)
    code.listing("layers = ", names, form=str)
    if config.is_normalised:
        copy_function(code, batch_norm.insert_norms)
        copy_function(code, batch_norm.running_average)
        places = batch_norm.norm_places(network.layers)
        code.listing("NORMS = ", places, "  # where the scales and shifts go among the weights")
        code.add("averages = insert_norms(weights, biases, NORMS)")


def _write_layered_passes(code: Code, config: Config) -> None:
    biases = "biases[n]" if config.bias else "np.zeros(1)"
    code.define(f'''
        def forward(x):
            """The forward pass. Returns each layer's inputs, and then the scores."""
            values, n = [x], 0
            for layer in layers:
                if isinstance(layer, Layer):
                    values.append(layer.forward(values[-1], weights[n], {biases}))
                    n += 1
                else:  # it has no weights
                    values.append(layer.forward(values[-1]))
            return values


        def backward(values, slope):
            """Backpropagation: from `slope`, the gradient at the scores, find all the others."""
            for_weights, for_biases, n = [], [], len(weights)
            for place, layer in reversed(list(enumerate(layers))):
                if isinstance(layer, Layer):
                    n -= 1
                    gradient, for_bias = layer.gradients(values[place], weights[n], slope)
                    for_weights.insert(0, gradient{_pull(config, "n")})
                    for_biases.insert(0, for_bias)
                    if n > 0:
                        slope = layer.backward(values[place], weights[n], slope)
                else:
                    slope = layer.backward(values[place], values[place + 1], slope)
            return for_weights{" + for_biases" * config.bias}
        ''')


def write_augmentation(code: Code, config: Config) -> None:
    if config.distortion:
        copy_function(code, config.source.augmentation)
    if config.styles:
        copy_function(code, styles.restyle)


def write_schedules(code: Code, config: Config) -> str:
    """Set `size` and `batches`, and give the expression for a step's learning rate."""
    rate = "LEARNING_RATE"
    if config.decay != "none":
        rate += f" * {copy_function(code, DECAYS[config.decay])}(step - 1, STEPS)"
    draw = copy_function(code, BATCH_ORDERS[config.batch_order])
    code.add("size = min(BATCH_SIZE, len(x_train))")
    code.add(
        f"batches = {draw}(len(x_train), size, lambda turn: {stream('SEED', 'batches', 'turn')})"
    )
    return rate


@contextmanager
def training_loop(code: Code, model: Model, loss: str) -> Iterator[str]:
    """Write what comes before and after the learning in a step. Gives the batch's inputs."""
    config, last = model.config, "STEPS" if model.step is None else "STOP"
    code.add(f"for step in range(1, {last} + 1):")
    yield write_batch(code, config)
    ending = f"""
        set_by_hand(step)  {only_if(config.hand)}
        if step in CHANGES:  {only_if(config.changes)}
            LEARNING_RATE{", L2" * has_l2(config)} = CHANGES[step]
        if step % max({last} // 10, 1) == 0:
            print(f"step {{step}}: loss {{{loss}:.4f}}")
        """
    code.add(ending, 1)


def write_training(code: Code, model: Model) -> None:
    config, entries = model.config, in_training(model).layers
    optimizer = OPTIMIZERS[config.optimizer]
    code.section("Training")
    write_augmentation(code, config)
    if config.hand:
        _write_hand(code, config)
    optimize = "optimize" if optimizer.own else ""
    if not optimizer.own and optimizer.function is not gradient_descent:
        optimize = copy_function(code, optimizer.function)
    given = ", ".join(["gradient, memory[n], step", *map(str.upper, optimizer.settings)])
    measure = "measure("
    if write_class_weights(code, model):
        weigh = losses.weighted_by_class if LOSSES[config.loss].own else losses.weighted
        measure = f"{copy_function(code, weigh)}(measure, class_weights, "
    rate = write_schedules(code, config)
    code.add(f"""
        parameters, losses = weights{" + biases" * config.bias}, []
        memory = [()] * len(parameters)  {only_if(optimize)}
        """)
    places = [place for place, entry in enumerate(entries) if entry is DROPOUT]
    if_norms = only_if(config.is_normalised)
    with training_loop(code, model, "loss") as inputs:
        if places:
            code.add(f"random = {stream('SEED', 'dropout', 'step')}", 1)
        for place in places:
            before = sum(isinstance(entry, layers.Layer) for entry in entries[:place])
            mask = f"dropout_mask((size, len(weights[{before}])), DROPOUT, random)"
            code.add(f"layers[{place}] = dropout({mask})", 1)
        learning = f"""
            values = forward({inputs})
            loss, slope = {measure}values[-1], targets[rows])
            if not loss < {HOPELESS_LOSS:g}:
                print(f"Diverged at step {{step}}: try a smaller learning rate.")
                break
            for n, gradient in enumerate(backward(values, slope)):
                gradient, memory[n] = {optimize}({given})  {only_if(optimize)}
                parameters[n] -= {rate} * gradient
            sums = [x for x, layer in zip(values, layers) if layer == BATCH_NORM]  {if_norms}
            averages = list(map(running_average, averages, sums))  {if_norms}
            losses.append(loss)
            """
        code.add(learning, 1)
    if places:
        code.gap()
        code.listing("for place in ", places, ":")
        code.add("layers[place] = dropout(mask=1)  # outside training, nothing is dropped", 1)
    if config.off:
        code.gap()
        code.listing("for layer, node in ", config.off, ":  # switched off, counted from 1")
        listener = "len(FILTERS) + " * bool(config.conv) + "2 * " * config.is_normalised + "layer"
        code.add(f"weights[{listener}][node - 1] = 0", 1)


def write_scoring(code: Code, config: Config) -> str:
    """The expression for the scores outside training, with {} for the inputs."""
    if not config.is_normalised:
        return "forward({})[-1]"
    code.define('''
        def scores_for(x):
            """Outside training, the running averages stand in for a batch's mean and variance."""
            parameters, kept = zip(weights, biases), iter(averages)
            for layer in layers:
                own = next(parameters) if isinstance(layer, Layer) else ()
                if layer == BATCH_NORM:
                    (scales, shifts), (mean, variance) = own, next(kept)
                    x = (x - mean) / np.sqrt(variance + EPSILON) * scales + shifts
                else:
                    x = layer.forward(x, *own)
            return x
        ''')
    return "scores_for({})"


def _write_hand(code: Code, config: Config) -> None:
    row = "weights[layer - 1][source - 1]" + " if source else biases[layer - 1][0]" * config.bias
    change = f"({row})[node - 1] = value"
    if config.is_normalised:
        change = copy_function(code, batch_norm.set_folded)
        change += "(weights, biases, NORMS, averages, (layer, source, node, value))"
    code.define(f'''
        def set_by_hand(done):
            """Set the weights that were edited by hand after `done` steps."""
            for step, layer, source, node, value in HAND:
                if step == done:
                    {change}
        ''')
    code.add("set_by_hand(0)")


def write_batch(code: Code, config: Config) -> str:
    """Set `rows`, and give the expression for their inputs after any data augmentation."""
    code.add("rows = next(batches)", 1)
    inputs, labels = "x_train[rows]", "y_train[rows]"
    if config.styles:
        code.add(f"random = {stream('SEED', 'styles', 'step')}", 1)
        code.add(f"images, labels = restyle({inputs}, {labels}, STYLES, random)", 1)
        inputs, labels = "images", "labels"
    if config.distortion:
        code.add(f"random = {stream('SEED', 'distortion', 'step')}", 1)
        distort = config.source.augmentation.__name__
        code.add(f"images = {distort}({inputs}, DISTORTION, random, {labels})", 1)
        inputs = "images"
    return inputs
