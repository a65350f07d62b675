"""The network that the browser draws is the engine's, whatever its activation."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import playwright
import pytest

from nn_core import fit, forward, preset
from nn_core.activations import ACTIVATIONS
from nn_core.datasets import FEATURES
from nn_core.live.running.scenes import Scenery, flat_weights
from nn_core.losses import LOSSES
from nn_core.runs.scoring import probabilities
from nn_core.tracing import OPERATIONS, traced
from tests.paths import ROOT

DRAW = f"""
import {{ readFileSync }} from "node:fs";
import {{ confidence, Probe, winner }} from "{(ROOT / "static/lib/network.js").as_uri()}";
const {{ scene, points, weights }} = JSON.parse(readFileSync(0));
const probe = new Probe(scene, points);
const scores = probe.forward(Float32Array.from(weights));
const sure = points.map((_, at) => confidence(probe, at, winner(scores, at)));
console.log(JSON.stringify([scores.map((row) => [...row]), sure]));
"""


def assert_drawn_as_the_engine_has_it(**settings):
    run = fit(preset("xor", steps=5, init="mixed", learning_rate=0.001, **settings))
    scene = Scenery(run.data).scene(run.config)[0] | {"sizes": run.network.sizes}
    given = {"scene": scene, "points": run.data.plane.test, "weights": flat_weights(run.network)}
    node = next((Path(playwright.__file__).parent / "driver").glob("node*"))
    printed = subprocess.check_output(
        [node, "--input-type=module", "-e", DRAW],
        input=json.dumps(given, default=np.ndarray.tolist).encode(),
    )
    (drawn, sure), scores = json.loads(printed), forward(run.network, run.data.x_test)[-1]
    np.testing.assert_allclose(np.transpose(drawn), scores, rtol=1e-3, atol=1e-3)
    np.testing.assert_allclose(sure, probabilities(scores, run.config.loss).max(axis=1), atol=1e-3)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_each_activation_and_feature(activation):
    assert_drawn_as_the_engine_has_it(activation=activation, features=list(FEATURES), hidden=(4, 3))


@pytest.mark.parametrize("loss", LOSSES)
def test_each_loss(loss):
    assert_drawn_as_the_engine_has_it(loss=loss, batch_norm=True)


def every_operation(z):
    bent = np.where(z > 0.5, np.sqrt(abs(z)), np.minimum(-z, 1) / 3) - (z < 0) * np.cos(+z) ** 2
    return bent + np.log(1 + np.exp(np.sin(z))) + np.tanh(np.maximum(z, 0))


def with_no_formula(z):
    outputs = z.copy()
    outputs[z < 0] = np.expm1(z[z < 0])
    return outputs


@pytest.mark.parametrize("edited", [every_operation, with_no_formula])
def test_an_edited_relu(edited, monkeypatch):
    assert {step[0] for step in traced(every_operation)} == set(OPERATIONS)
    assert traced(with_no_formula) is None
    monkeypatch.setitem(ACTIVATIONS, "relu", replace(ACTIVATIONS["relu"], apply=edited))
    assert_drawn_as_the_engine_has_it(activation="relu")
