import subprocess
import sys

import numpy as np
import pytest

from nn_core.datasets import load_dataset
from nn_core.handwriting.sketch import BOX, sketch
from nn_core.live.address.place import read_place
from nn_core.losses import LOSSES
from nn_core.network import backward, forward
from nn_core.runs import fit
from nn_core.runs.anatomy import BINS, stuck_nodes
from nn_core.training import train

SEVEN = [[[100, 80], [300, 80], [180, 340]]]


@pytest.fixture
def layers(ask):
    def layers(link, step):
        records, fixed, run = [], {}, None
        while not records or records[-1]["step"] < step:
            header, arrays = ask(view="layers", link=link, run=run, have=len(records), step=step)
            run = header["run"]
            fixed |= header.get("fixed", {}) | {n: a for n, a in arrays.items() if "." in n}
            for at, each in enumerate(header["steps"]):
                records.append(
                    {"step": each} | {n: a[at] for n, a in arrays.items() if "." not in n}
                )
        return records, fixed

    return layers


@pytest.mark.parametrize(
    "link",
    [
        "hidden=6,5&steps=80",
        "hidden=4&activation=tanh&loss=hinge&optimizer=adam&steps=80&hand=7:1:1:1:9",
        "dataset=wave&steps=80&validation_share=0.2",
        "dataset=line&steps=80",
    ],
)
def test_the_figures_are_those_of_forward_and_backward(layers, link):
    (records, _), config = layers(link, 80), read_place(link).config
    data = load_dataset(config)
    snapshots = train(config, data, stops=[record["step"] for record in records])
    for record, snapshot in zip(records, snapshots, strict=True):
        network = snapshot.network
        values = forward(network, data.x_train)
        _, slope = LOSSES[config.loss](values[-1], data.targets(data.y_train, config.loss))
        gradients = backward(network, values, slope).weights
        sizes = [np.linalg.norm(each) / np.sqrt(each.size) for each in gradients]
        np.testing.assert_allclose(record["gradients"], sizes, rtol=1e-4)
        for name, arrays in (("weights", network.weights), ("outputs", values[1:-1] or values[1:])):
            span = record[f"{name}Span"].astype(float)
            counts = [np.histogram(each.astype(float), BINS, span)[0] for each in arrays]
            np.testing.assert_allclose(record[name], [c / c.sum() for c in counts], atol=1e-6)
            np.testing.assert_allclose(record[name].sum(axis=1), 1, atol=1e-5)


def test_six_sigmoid_layers_lose_their_gradient_and_six_relu_layers_keep_it(layers):
    def fall(activation):
        sizes = layers(f"hidden=8,8,8,8,8,8&activation={activation}", 0)[0][0]["gradients"]
        return sizes[-1] / sizes[0]

    assert fall("sigmoid") > 1000
    assert fall("relu") < fall("sigmoid") / 100


def test_dead_and_saturated_nodes_are_counted(layers):
    assert layers("hidden=4&hand=0:1:0:2:-99", 0)[0][0]["stuck"] == [1]
    assert layers("hidden=4&activation=sigmoid&hand=0:1:0:2:-99,0:1:0:3:99", 0)[0][0]["stuck"] == [
        2
    ]
    outputs = np.array([[0.99, 0.99, 0.9]] * 8 + [[-0.99, 0.1, 0.9]] * 2)
    assert stuck_nodes(outputs, "tanh") == 1
    assert stuck_nodes(-np.abs(outputs), "leaky_relu") == 0


def test_an_example_goes_from_scores_through_exp_to_probabilities(layers):
    link = "dataset=mnist&hidden=12&steps=30"
    (*_, record), fixed = layers(link, 30)
    run = fit(read_place(link).config)
    values = forward(run.network, run.data.inputs(fixed["fixed.inputs"]))
    assert fixed["answers"] == list(range(10))
    np.testing.assert_allclose(record["nodes"], np.hstack(values[1:]), atol=1e-5)
    exps = np.exp(values[-1])
    np.testing.assert_allclose(record["exps"], exps, rtol=1e-4)
    np.testing.assert_allclose(record["odds"], exps / exps.sum(axis=1, keepdims=True), rtol=1e-4)
    assert "odds" not in layers("loss=hinge", 0)[0][0]


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "leaky_relu"])
def test_the_activations_slope_is_that_of_its_graph(layers, activation):
    sums, outputs, slopes = layers(f"activation={activation}", 0)[1]["fixed.graph"]
    smooth = np.abs(sums) > 0.04
    np.testing.assert_allclose(np.gradient(outputs, sums)[smooth], slopes[smooth], atol=1e-3)


def test_a_sketch_is_sized_and_centred_as_mnist_is():
    pixels = sketch(SEVEN).astype(float)
    masses = [pixels.sum(axis=axis) @ np.arange(28) / pixels.sum() for axis in (0, 1)]
    np.testing.assert_allclose(masses, 14, atol=0.1)
    assert (pixels.max(axis=1) > 127).sum() in (BOX - 1, BOX, BOX + 1)
    assert np.abs(sketch(np.array(SEVEN) / 4 + 9) - pixels).max() <= 1
    assert sketch([[[5, 5]]]).max() == 255


def test_a_drawing_is_read_by_the_network_of_the_step_shown(ask):
    link, header = "dataset=mnist&steps=300", {}
    while "step" not in header:
        header, arrays = ask(view="drawing", link=link, strokes=SEVEN, step=100)
    run = fit(read_place(link).config.replace(steps=header["step"]))
    scores = forward(run.network, run.data.inputs(arrays["inputs"]))[-1]
    np.testing.assert_allclose(arrays["nodes"], scores, atol=1e-5)
    assert arrays["odds"].argmax() == 7
    assert "reads images" in ask(view="drawing", link="", strokes=SEVEN)[0]["problem"]
    assert "not valid" in ask(view="drawing", link=link, strokes=[[[1, 999]]])[0]["problem"]


def test_pictures_of_held_out_rows_are_of_validation_while_it_is_on(ask):
    link = "dataset=mnist&steps=5&validation_share=0.1"
    data = load_dataset(read_place(link).config)
    np.testing.assert_array_equal(
        ask(view="run", link=link)[1]["scene.digits"], data.x_validation[:20]
    )
    link = "dataset=wave&steps=5&validation_share=0.2"
    points, data = (
        ask(view="run", link=link)[1]["scene.points"],
        load_dataset(read_place(link).config),
    )
    np.testing.assert_array_equal(points[points[:, 3] == 2, 1], data.y_validation)


def test_the_tabs_need_numpy_alone():
    code = "import sys; from nn_core.live.views.train import layers, landscape; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"scipy", "PIL", "pandas", "matplotlib", "pydantic"} & set(loaded.stdout.split())
