"""A model file names its own parts, and holds no code. The diagnosis knows of them too."""

import io
import json

import numpy as np
import pytest

from nn_core import Refusal, diagnose, fit, preset, using
from nn_core.export import script
from nn_core.model import Model, load_model, model_bytes
from nn_core.runs.diagnosis import clean_bill
from tests.own.examples import OWN, PARTS_FILE, WRONG_SLOPE, define
from tests.paths import ROOT

pytestmark = [pytest.mark.usefixtures("own_parts"), pytest.mark.filterwarnings("ignore:The slope")]
SAVED = ROOT / "tests" / "fixtures" / "own-parts-v1.npz"
ROWS = np.float32([[0, 1], [1, -1]])


def description(content):
    return json.loads(np.load(io.BytesIO(content))["glassnet"].tobytes())


def test_a_file_says_what_to_define_and_then_keeps_that_definition():
    assert b"sin" not in np.load(SAVED)["glassnet"].tobytes()
    with pytest.raises(Refusal, match=r"activation, 'bent'.* under @glassnet.activation"):
        load_model(SAVED)
    define()
    model = load_model(SAVED)
    scores = model.scores(ROWS)
    assert "bent" in repr(model) and repr(model).count("\n") < 3 and "WAVE = 1.0" in script(model)
    define(PARTS_FILE.replace("1.0", "2.0"))
    np.testing.assert_array_equal(model.scores(ROWS), scores)
    with pytest.raises(Refusal, match="bent gives other outputs"):
        load_model(SAVED)


@pytest.mark.parametrize("text", [WRONG_SLOPE, PARTS_FILE.replace("0.05", "0.5")], ids=["f", "o"])
def test_a_part_that_trains_otherwise_can_predict_but_not_be_exported(text):
    define(text)
    with pytest.raises(Refusal, match="has changed since this model was saved"):
        script(load_model(SAVED))


def test_only_a_file_with_own_parts_has_their_entry():
    define()
    files = [model_bytes(Model.from_run(fit(preset(steps=1, **own)))) for own in ({}, OWN)]
    assert [list(description(each).get("own_parts", ())) for each in files] == [[], list(OWN)]


def test_of_a_config_from_using_only_parts_can_be_saved():
    def descend(weights, gradient, rate):
        return weights - rate * gradient

    config = using(preset(steps=1), activation=define().names["bent"])
    assert load_model(model_bytes(Model.from_run(fit(config)))).config.activation == "bent"
    for make in (model_bytes, script):
        with pytest.raises(Refusal, match="trained with descend"):
            make(Model.from_run(fit(using(config, update=descend))))


def test_a_wrong_slope_is_the_finding():
    define(WRONG_SLOPE)
    finding = diagnose(fit(preset(activation="bent", steps=200)))
    assert (finding.name, finding.fix) == ("wrong_slope", {})
    assert "The sign is wrong" in finding.evidence and repr(finding).count("\n") < 5
    assert diagnose(fit(preset(activation="bent", hidden=0, steps=200))).name != "wrong_slope"
    define(PARTS_FILE.replace("1 + WAVE * np.cos(sums)", "0.9 + 0.9 * np.cos(sums)"))
    assert clean_bill(fit(preset("blobs", activation="bent", steps=300)))[0] == "Wrong slope"


def test_no_learning_rate_is_called_usual_for_an_own_loss():
    define(PARTS_FILE.replace("/ len(scores)", "/ len(scores) / 1e5"))
    finding = diagnose(fit(preset(loss="smooth", learning_rate=5, steps=200)))
    assert "usual" not in finding.evidence and "depends on smooth" in finding.evidence
