"""A run as a short PyTorch script. Its data, start and batches are those of the NumPy script."""

from itertools import pairwise

from ..config import Config
from ..convolution import WINDOW
from ..model import Model
from . import settings_and_data, title
from .code import Code
from .learning import (
    DECAYS,
    drops,
    has_l2,
    write_augmentation,
    write_batch,
    write_start,
    write_targets,
)
from .results import write_test

_ACTIVATIONS = {
    "relu": "nn.ReLU()",
    "leaky_relu": "nn.LeakyReLU(0.1)",
    "tanh": "nn.Tanh()",
    "sigmoid": "nn.Sigmoid()",
    "linear": "nn.Identity()",
}
_LOSSES = {
    "softmax": "nn.functional.cross_entropy(scores, wanted)",
    "hinge": "torch.relu(1 - wanted * scores).sum() / size",
    "squared": '0.5 * nn.functional.mse_loss(scores, wanted, reduction="sum") / size',
}
_OPTIMIZERS = {
    "sgd": "SGD(model.parameters(), lr=LEARNING_RATE)",
    "momentum": "SGD(model.parameters(), lr=LEARNING_RATE, momentum=MOMENTUM)",
    "adam": "Adam(model.parameters(), lr=LEARNING_RATE)",
}


def torch_script(model: Model, reveal: bool = True) -> str:
    """Python source that trains the same network, from the same start, on the same batches."""
    config, code = model.config, settings_and_data(model)
    code.needs("import torch", "from torch import nn")
    code.section("The network")
    write_targets(code, model)
    _write_layers(code, model)
    _write_start(code, config)
    _write_training(code, model)
    _write_result(code, model, reveal)
    lines = [f"{title(model)}, in PyTorch.", "", "Not carried over from the run:"]
    lines.append("- the last digits: PyTorch rounds otherwise, and in a long run that adds up")
    if drops(config):
        lines.append("- which nodes dropout silences: PyTorch draws its own lots")
    return code.source("\n".join(lines), one_thread=False)


def _write_layers(code: Code, model: Model) -> None:
    config, activation = model.config, _ACTIVATIONS[model.config.activation]
    widths = [f"HIDDEN[{at}]" for at in range(len(config.hidden))]
    first = str(rows := len(model.network.weights[len(config.conv)]))
    bias, layers = ", bias=False" * (not config.bias), []
    if config.conv:
        layers.append(f"nn.Unflatten(1, {(1, *model.image_shape)})")
        sizes = ["1", *(f"FILTERS[{at}]" for at in range(len(config.conv)))]
        for inputs, filters in pairwise(sizes):
            layers.append(f"nn.Conv2d({inputs}, {filters}, kernel_size={WINDOW}{bias})")
            layers += [activation, "nn.MaxPool2d(2)"]
        layers.append("nn.Flatten()")
        first = f"{sizes[-1]} * {rows // config.conv[-1]}"
    for at, (inputs, nodes) in enumerate(pairwise([first, *widths, str(model.network.sizes[-1])])):
        layers += [activation] * (at > 0)
        layers += ["nn.Dropout(DROPOUT)"] * (drops(config) and bool(at or config.conv))
        layers.append(f"nn.Linear({inputs}, {nodes}{bias})")
    if drops(config):
        code.add("torch.manual_seed(SEED)")
    code.add("\n".join(["model = nn.Sequential(", *(f"    {layer}," for layer in layers), ")"]))
    code.add('layers = [layer for layer in model if hasattr(layer, "weight")]')


def _write_start(code: Code, config: Config) -> None:
    code.gap()
    code.add("# Start where the run started. Without this part, PyTorch would choose a start.")
    code.add("shapes = [(layer.weight[0].numel(), len(layer.weight)) for layer in layers]")
    write_start(code, config, "shapes")
    code.add("with torch.no_grad():  # PyTorch keeps a row, not a column, for each node")
    code.add("for n, layer in enumerate(layers):", 1)
    if config.conv:
        code.add("weight = layer.weight.movedim(1, -1)  # a filter's channels go last", 2)
        code.add("weight.copy_(torch.from_numpy(weights[n].T).reshape(weight.shape))", 2)
    else:
        code.add("layer.weight.copy_(torch.from_numpy(weights[n].T))", 2)
    if config.bias:
        code.add("layer.bias.copy_(torch.from_numpy(biases[n][0]))", 2)
    if config.hand:
        moved = ".movedim(1, -1)" * bool(config.conv)
        code.define(f'''
            def set_by_hand(done):
                """Put in the values that were chosen after so many steps."""
                for step, layer, source, node, value in HAND:
                    if step == done and source:
                        weight = layers[layer - 1].weight.detach(){moved}
                        weight[node - 1].numpy().flat[source - 1] = value
                    elif step == done:
                        layers[layer - 1].bias.detach()[node - 1] = value
            ''')
        code.add("set_by_hand(0)")


def _write_training(code: Code, model: Model) -> None:
    config, last = model.config, "STEPS" if model.step is None else "STOP"
    code.section("Training")
    write_augmentation(code, config)
    code.add(f"optimizer = torch.optim.{_OPTIMIZERS[config.optimizer]}")
    code.add("count, size = len(x_train), min(BATCH_SIZE, len(x_train))")
    code.add(f"for step in range(1, {last} + 1):")
    inputs = write_batch(code, config)
    code.add(f"scores, wanted = model(torch.tensor({inputs})), torch.tensor(targets[rows])", 1)
    code.add(f"loss = {_LOSSES[config.loss if model.classes else 'squared']}", 1)
    prices = ["L2 / 2 * sum(layer.weight.square().sum() for layer in layers)"] * has_l2(config)
    prices += ["L1 * sum(layer.weight.abs().sum() for layer in layers)"] * bool(config.l1)
    for at, price in enumerate(prices):
        code.add(f"penalty {'+=' if at else '='} {price}", 1)
    if config.decay == "cosine":
        code.needs("import math")
    if config.decay != "none" or config.changes:
        left = f" * ({DECAYS[config.decay]})" if config.decay != "none" else ""
        code.add(f'optimizer.param_groups[0]["lr"] = LEARNING_RATE{left}', 1)
    if config.optimizer == "adam":  # PyTorch adds its guard after the correction, and we before
        guard = "1e-8 / (1 - 0.999**step) ** 0.5  # only to match the run"
        code.add(f'optimizer.param_groups[0]["eps"] = {guard}', 1)
    total = "(loss + penalty)" if prices else "loss"
    code.add(f"optimizer.zero_grad()\n{total}.backward()\noptimizer.step()", 1)
    if config.hand:
        code.add("set_by_hand(step)", 1)
    if config.changes:
        code.add("if step in CHANGES:", 1)
        code.add(f"LEARNING_RATE{', L2' * has_l2(config)} = CHANGES[step]", 2)
    code.add(f"if step % max({last} // 10, 1) == 0:", 1)
    code.add('print(f"step {step}: loss {loss.item():.4f}")', 2)
    if config.off:
        code.listing("for layer, node in ", config.off, ":  # switched off, counted from 1")
        listener = "len(FILTERS) + layer" if config.conv else "layer"
        code.add(f"layers[{listener}].weight.detach()[:, node - 1] = 0", 1)


def _write_result(code: Code, model: Model, reveal: bool) -> None:
    config = model.config
    code.section("The result")
    code.add("model.eval()")
    if not model.classes:
        measure = "1 - ((scores[:, 0] - y) ** 2).mean() / y.var()"
    elif model.network.sizes[-1] == 1:
        measure = "((scores[:, 0] > 0) == y).mean()"
    else:
        measure = "(scores.argmax(axis=1) == y).mean()"
    code.define(f"""
        @torch.no_grad()
        def accuracy(x, y):
            scores = torch.cat([model(part) for part in torch.tensor(x).split(500)]).numpy()
            return {measure}
        """)
    name, form = ("accuracy", ".2%") if model.classes else ("accuracy (R squared)", ".4f")
    if config.validation_share:
        code.add(f'print(f"Validation {name}: {{accuracy(x_validation, y_validation):{form}}}")')
    line = f'print(f"Test {name}: {{accuracy(x_test, y_test):{form}}}")'
    write_test(code, config, [line], reveal)
