"""The gradient check passes what is right, and names each usual slip."""

import numpy as np
import pytest

import glassnet
from glassnet import check_gradients, preset
from nn_core import layers
from nn_core.activations import ACTIVATIONS, Activation
from nn_core.config.presets import PRESETS
from nn_core.losses import LOSSES
from nn_core.own.decorators import ARGUMENTS
from nn_core.own.slips import PartWarning

pytestmark = [
    pytest.mark.usefixtures("own_parts"),
    pytest.mark.filterwarnings("ignore::nn_core.own.slips.PartWarning"),
]
SQUARES = "((scores - targets) ** 2)"


def with_part(kind, result, dataset="moons"):
    names = {"np": np}
    exec(f"def mine({', '.join(ARGUMENTS[kind])}):\n    return {result}", names)
    return preset(dataset, **{kind: getattr(glassnet, kind)(names["mine"])})


def test_every_built_in_network_passes():
    mixed = [preset(activation=a, loss=b, hidden=(8,) * 3) for a in ACTIVATIONS for b in LOSSES]
    others = [preset("wave"), preset("table"), preset(batch_norm=True, hidden=(8, 8))]
    assert [
        check_gradients(c) for c in (*PRESETS.values(), *mixed, *others) if check_gradients(c)
    ] == []


@pytest.mark.parametrize(
    ("kind", "result"),
    [
        ("activation", "np.maximum(sums, 0), sums > 0"),
        ("activation", "np.maximum(sums, 0), sums >= 0"),
        ("activation", "np.maximum(sums, 0), np.heaviside(sums, 0.5)"),
        ("activation", "np.clip(sums, -1, 1), np.abs(sums) < 1"),
        ("activation", "np.abs(sums), np.sign(sums)"),
        ("activation", "1.0 * (sums > 0), 0"),
        ("activation", "np.sin(30 * sums), 30 * np.cos(30 * sums)"),
        ("activation", "sums**3, 3 * sums**2"),
        ("activation", "np.tanh(sums).astype(np.float32), 1 - np.tanh(sums) ** 2"),
        ("activation", "[[max(z, 0) for z in row] for row in sums], sums > 0"),
        ("loss", "np.abs(scores - targets).mean(), np.sign(scores - targets) / scores.size"),
        ("loss", f"{SQUARES}.sum(), 2 * (scores - targets)"),
        ("optimizer", "np.sign(gradient), memory"),
        ("optimizer", "gradient * min(step - 1, 1), (step,)"),
    ],
)
def test_it_does_not_cry_wolf(kind, result):
    assert check_gradients(with_part(kind, result)) is None


@pytest.mark.parametrize(
    ("kind", "result", "said"),
    [
        ("activation", "np.sin(sums), -np.cos(sums)", "sum 2 it gives 0.4161.* -0.4161. The sign"),
        ("activation", "np.sin(sums), np.cos(np.sin(sums))", "slope at the output, not at the sum"),
        ("activation", "np.tanh(sums), 1 - sums**2", "needs the outputs, but it is given the sums"),
        ("activation", "sums**2, sums", "0.5 times what it should be"),
        ("activation", "sums > 0, np.maximum(sums, 0)", "seem to be swapped"),
        ("activation", "np.maximum(sums, 0.01 * sums), sums > 0", "sum -1.5 it gives 0, .* 0.01"),
        (
            "activation",
            "np.sqrt(sums), 0.5 / np.sqrt(sums)",
            "output of mine is nan at the sum -1.5",
        ),
        ("activation", "np.abs(sums), sums / np.abs(sums)", "slope of mine is nan at the sum 0"),
        ("activation", "sums - sums.mean(), 1", "its own sum alone"),
        ("activation", "np.tanh(sums)", "returns one thing, but it should end: return outputs, sl"),
        ("activation", "sums, np.ones(sums.shape).T", "It is transposed"),
        ("activation", "sums, None", "not None"),
        ("activation", "summs, 1", "NameError"),
        ("loss", f"{SQUARES}.sum() / len(scores), 2 * (scores - targets)", "divide by the batch"),
        ("loss", f"{SQUARES}.sum(), 2 * (scores - targets) / len(scores)", "once too often"),
        ("loss", f"{SQUARES}.mean(), 2 * (scores - targets) / len(scores)", "mean of all 8"),
        ("loss", f"{SQUARES}.mean(), 2 * (scores - targets)", "batch size"),
        (
            "loss",
            f"{SQUARES}.sum(), 2 * (targets - scores)",
            "score 0.5 .* gives 1, .* -1. The sign",
        ),
        ("loss", f"{SQUARES}.sum(), 2 * (scores - targets).T", r"\(4, 2\).* It is transposed"),
        ("loss", f"{SQUARES}.sum(axis=1), scores", "should be one number"),
        ("loss", "-(targets * np.log(scores)).sum(), -targets / scores", "not probabilities"),
        ("optimizer", "-gradient, memory", "wrong sign"),
        ("optimizer", "gradient / np.abs(gradient), memory", "nan at step 1, for the gradient 0"),
        ("optimizer", "gradient, (gradient)", "with its comma"),
        ("optimizer", "gradient.T, memory", "It is transposed"),
    ],
)
def test_it_names_the_function_and_the_slip(kind, result, said):
    with pytest.raises(ValueError, match=said) as caught:
        check_gradients(with_part(kind, result))
    assert "mine" in str(caught.value)


def test_a_loss_for_regression_is_checked_on_values():
    config = with_part("loss", f"{SQUARES}.mean(), 2 * (scores - targets)", "line")
    with pytest.raises(ValueError, match=r"target 1\.1.*divide by the batch size, which is 4"):
        check_gradients(config)


@pytest.mark.parametrize(
    ("result", "dataset"),
    [
        (f"({SQUARES} * [1, 3]).sum(), (scores - targets) * [2, 6]", "moons"),
        (f"({SQUARES} @ np.arange(10)).sum(), 2 * (scores - targets) * np.arange(10)", "mnist"),
        (f"{SQUARES}.mean(), 2 * (scores - targets) / len(scores)", "wave"),
    ],
)
def test_a_loss_need_only_be_right_for_its_own_task(result, dataset):
    config = with_part("loss", result, dataset)
    for checked in (config, preset("table", loss="mine"), LOSSES["mine"].own.function):
        assert check_gradients(checked) is None


def test_a_forgotten_corner_is_not_taken_for_another_slip():
    with pytest.raises(ValueError, match=r"sum 8 it gives 1, but finite differences give 0\.$"):
        check_gradients(with_part("activation", "np.clip(sums, 0, 6), sums > 0"))


def test_a_wrong_penalty_is_found():
    def pull(weights, l2):
        return l2 * (weights**2).sum(), l2 * weights

    with pytest.raises(ValueError, match=r"penalty by pull is wrong.* 0\.25, .* 0\.5"):
        check_gradients(glassnet.using(preset(), l2_penalty=pull))


def test_it_takes_one_part_too():
    @glassnet.activation
    def double(sums):
        return 2 * sums, 1

    with pytest.raises(ValueError, match="slope of double is wrong"):
        check_gradients(double)
    with pytest.raises(ValueError, match="takes a Config"):
        check_gradients(np.sin)


def test_a_record_whose_slope_needs_the_sums_says_so():
    with pytest.warns(PartWarning, match="needs_sums=True"):
        ACTIVATIONS["wave"] = Activation(np.sin, np.cos)
    with pytest.raises(ValueError, match=r"slope of wave .* at the output"):
        check_gradients(preset(activation="wave"))
    ACTIVATIONS["wave"] = Activation(np.sin, np.cos, needs_sums=True)
    assert check_gradients(preset(activation="wave")) is None


def test_it_finds_a_mistake_made_in_the_engine_itself(monkeypatch):
    right = layers.matmul
    monkeypatch.setattr(
        layers, "matmul", lambda a, b: right(a, b) * (1 + (not b.flags.c_contiguous))
    )
    with pytest.raises(ValueError, match="Backpropagation is wrong in layer 1"):
        check_gradients(preset())
