"""A run as a short PyTorch script. Its data, initial weights and batches match the NumPy one."""

from ..activations import ACTIVATIONS
from ..batch_norm import BATCH_NORM, DENSE_WITHOUT_BIAS
from ..config import Config
from ..convolution import CONVOLUTION, WINDOW
from ..losses import LOSSES
from ..model import Model
from ..network import ACTIVATION, DROPOUT
from ..optimizers import OPTIMIZERS
from ..pooling import POOLING
from ..refusal import Refusal
from . import settings_and_data, title
from .code import Code, only_if
from .learning import (
    drops,
    has_l2,
    in_training,
    loss_name,
    training_loop,
    write_augmentation,
    write_class_weights,
    write_schedules,
    write_start,
    write_targets,
)
from .own_parts import write_own_parts
from .results import write_test


def torch_script(model: Model, reveal: bool = True) -> str:
    """Python source that trains the same network, with the same initial weights and batches."""
    config, code = model.config, settings_and_data(model)
    parts = ACTIVATIONS[config.activation], LOSSES[loss_name(model)], OPTIMIZERS[config.optimizer]
    if own := parts[-1].own:
        raise Refusal(
            f"a PyTorch script cannot hold your optimizer, {own.name}, which is written for "
            "NumPy's arrays: export the NumPy script instead"
        )
    if lacking := [part.label for part in parts if not (part.torch or part.own)]:
        raise Refusal(
            f"a PyTorch script cannot be written: {lacking[0]} has no `torch` in its record"
        )
    code.needs("import torch", "from torch import nn")
    code.section("The network")
    write_targets(code, model)
    _write_layers(code, model)
    _write_start(code, config)
    _write_training(code, model)
    _write_result(code, model, reveal)
    write_own_parts(code, model)
    lines = [f"{title(model)}, in PyTorch.", "", "Not carried over from the run:"]
    lines.append("- the last digits: PyTorch rounds differently, which adds up in a long run")
    if drops(config):
        lines.append("- which nodes dropout switches off: PyTorch uses its own random numbers")
    return code.source("\n".join(lines), one_thread=False)


def _write_activation(code: Code, config: Config) -> str:
    """The expression for its module."""
    torch = ACTIVATIONS[config.activation].torch
    if torch.startswith("nn.") or not config.widths:
        return torch
    if ACTIVATIONS[config.activation].own:
        torch = "OwnActivation.apply"
        code.define('''
            class OwnActivation(torch.autograd.Function):
                """Your NumPy function. Backpropagation uses the slopes that it returns."""

                @staticmethod
                def forward(context, sums):
                    outputs, context.slopes = map(torch.tensor, activate(sums.detach().numpy()))
                    return outputs

                @staticmethod
                def backward(context, slope):
                    return slope * context.slopes
            ''')
    code.define(f"""
        class Activation(nn.Module):
            def forward(self, sums):
                return {torch}(sums)
        """)
    return "Activation()"


def _write_layers(code: Code, model: Model) -> None:
    config, network, modules = model.config, model.network, []
    fixed: dict[object, str] = {
        ACTIVATION: _write_activation(code, config),
        POOLING: "nn.MaxPool2d(2)",
        DROPOUT: "nn.Dropout(DROPOUT)",
    }
    widths = [f"FILTERS[{at}]" for at in range(len(config.conv))]
    widths += [*(f"HIDDEN[{at}]" for at in range(len(config.hidden))), str(network.sizes[-1])]
    shape = (1, *model.image_shape)[-3:]  # channels, height, width
    inputs = str(shape[0] if config.conv else network.sizes[0])
    if config.conv:
        modules.append(f"nn.Unflatten(1, {shape})")
    for layer in in_training(model).layers:
        bias = ", bias=False" * (not config.bias or layer == DENSE_WITHOUT_BIAS)
        if layer in fixed:
            modules.append(fixed[layer])
        elif layer == BATCH_NORM:
            modules.append(f"nn.BatchNorm1d({inputs})")
        elif layer == CONVOLUTION:
            modules.append(f"nn.Conv2d({inputs}, {widths[0]}, kernel_size={WINDOW}{bias})")
            inputs = widths.pop(0)
        else:
            if inputs.startswith("FILTERS"):
                modules.append("nn.Flatten()")
                inputs += f" * {len(network.weights[len(config.conv)]) // config.conv[-1]}"
            modules.append(f"nn.Linear({inputs}, {widths[0]}{bias})")
            inputs = widths.pop(0)
    if drops(config):
        code.add("torch.manual_seed(SEED)")
    code.add("\n".join(["model = nn.Sequential(", *(f"    {each}," for each in modules), ")"]))
    code.add("layers = [layer for layer in model if isinstance(layer, (nn.Linear, nn.Conv2d))]")
    if config.is_normalised:
        code.add("norms = [layer for layer in model if isinstance(layer, nn.BatchNorm1d)]")


def _write_start(code: Code, config: Config) -> None:
    code.gap()
    code.add("# Use the run's initial weights. Without this, PyTorch initializes its own.")
    code.add("sizes = [(layer.weight[0].numel(), len(layer.weight)) for layer in layers]")
    write_start(code, config, "sizes")
    norm = "norms[n - len(FILTERS)]" if config.conv else "norms[n]"
    if_conv, if_shifts = only_if(config.conv), only_if(config.bias and config.is_normalised)
    code.add(f"""
        with torch.no_grad():  # PyTorch keeps a row, not a column, for each node
            for n, layer in enumerate(layers):
                weight = layer.weight.movedim(1, -1)  # a filter's channels go last  {if_conv}
                weight.copy_(torch.from_numpy(weights[n].T).reshape(weight.shape))  {if_conv}
                layer.weight.copy_(torch.from_numpy(weights[n].T))  {only_if(not config.conv)}
                layer = {norm} if layer.bias is None else layer  {if_shifts}
                layer.bias.copy_(torch.from_numpy(biases[n][0]))  {only_if(config.bias)}
        """)
    if config.hand:
        _write_hand(code, config)


def _write_hand(code: Code, config: Config) -> None:
    place, if_norms = "n - 1" + " - len(FILTERS)" * bool(config.conv), only_if(config.is_normalised)
    code.define(f'''
        @torch.no_grad()
        def set_by_hand(done):
            """Set the weights that were edited by hand after `done` steps."""
            for _, n, source, node, value in (edit for edit in HAND if edit[0] == done):
                layer = layers[n - 1]
                if 0 <= {place} < len(norms):  # it was chosen with this norm folded in  {if_norms}
                    norm = norms[{place}]
                    factor = (norm.weight / (norm.running_var + norm.eps).sqrt())[node - 1].item()
                    shift = value + norm.running_mean[node - 1] * factor
                    layer, value = (layer, value / factor) if source else (norm, shift)
                if source:
                    weight = layer.weight.detach(){".movedim(1, -1)" * bool(config.conv)}
                    weight[node - 1].numpy().flat[source - 1] = value
                else:
                    layer.bias[node - 1] = value
        ''')
    code.add("set_by_hand(0)")


def _write_training(code: Code, model: Model) -> None:
    config = model.config
    code.section("Training")
    write_augmentation(code, config)
    rate, optimizer = write_schedules(code, config), OPTIMIZERS[config.optimizer]
    code.add(f"optimizer = torch.optim.{optimizer.torch}")
    each = "for layer in layers" + " + norms" * config.is_normalised
    l2, l1, eps = has_l2(config), config.l1, optimizer.torch_epsilon
    rate_varies = config.decay != "none" or config.changes
    if LOSSES[loss_name(model)].own:
        code.define('''
            def measure(scores, wanted):
                """Your NumPy loss function. Backpropagation begins with the slope it returns."""
                loss, slope = own_loss(scores.detach().numpy(), wanted.numpy())
                return float(loss) + ((scores - scores.detach()) * torch.tensor(slope)).sum()
            ''')
    loss = LOSSES[loss_name(model)].torch or "measure(scores, wanted)"
    if write_class_weights(code, model):
        code.define(f'''
            def weighted(all_scores, all_wanted, labels):
                """The mean of each example's loss times the weight of its class."""
                total = 0
                for label in np.unique(labels):
                    scores, wanted = all_scores[labels == label], all_wanted[labels == label]
                    size = len(scores)
                    loss = {loss}
                    total = total + class_weights[label] * size / len(labels) * loss
                return total
            ''')
        loss = "weighted(scores, wanted, y_train[rows])"
    with training_loop(code, model, "loss.item()") as inputs:
        learning = f"""
            scores, wanted = model(torch.tensor({inputs})), torch.tensor(targets[rows])
            loss = {loss}
            penalty = L2 / 2 * sum(layer.weight.square().sum() {each})  {only_if(l2)}
            penalty {"+=" if l2 else "="} L1 * sum(layer.weight.abs().sum() {each})  {only_if(l1)}
            optimizer.param_groups[0]["lr"] = {rate}  {only_if(rate_varies)}
            optimizer.param_groups[0]["eps"] = {eps}  # only to match the run  {only_if(eps)}
            optimizer.zero_grad()
            {"(loss + penalty)" if l2 or l1 else "loss"}.backward()
            optimizer.step()
            """
        code.add(learning, 1)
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
