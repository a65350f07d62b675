"""The Filters tab against the engine, the shipped films, and the three readers under a shift."""

import numpy as np
import pytest

from nn_core import load_dataset, preset, training
from nn_core.config.presets import PRESETS
from nn_core.handwriting.shipped import shipped_model
from nn_core.live import answer
from nn_core.live.protocol.wire import unpack
from nn_core.live.running import pretrained as films
from nn_core.live.running.scenes import scenery_for
from nn_core.live.views.draw.readers import SHIPPED
from nn_core.live.views.train import layers
from nn_core.live.views.train.layers import example_rows
from nn_core.network import forward
from nn_core.pooling import max_pool
from nn_core.publishing.in_browser import site_host
from nn_core.runs import untrained
from nn_core.runs.scoring import score
from nn_core.training import train

LINK = "preset=mnist-conv&conv=3,4&hidden=0&steps=3&train_size=200"
CONFIG = preset("mnist-conv", conv=(3, 4), hidden=(), steps=3, train_size=200)
STROKES = [[[100, 100], [300, 100], [180, 330]]]


def looked(ask, **request):
    while "share" in (reply := ask(view="filters", link=LINK, **request))[0]:
        pass
    return reply


@pytest.mark.parametrize("step", [1, 3])
@pytest.mark.parametrize(("layer", "number", "cell"), [(1, 2, [9, 14]), (2, 3, [2, 5])])
def test_maps_and_multiplications_are_the_engines(ask, step, layer, number, cell):
    data = scenery_for(CONFIG, None).data
    *_, snapshot = train(CONFIG, data, stops=[step])
    values = forward(snapshot.network, data.inputs(data.x_train[example_rows(data)[[4]]]))
    look, arrays = looked(ask, step=step, example=5, map=[layer, number], cell=cell)

    assert look["step"] == snapshot.step == step
    for at, maps in enumerate(values[1:3]):
        peaks = maps[0].max(axis=(1, 2), keepdims=True)
        for name, wanted in ((f"maps{at}", maps), (f"pooled{at}", max_pool(maps))):
            assert np.all(np.abs(arrays[name] / 127 * peaks - wanted[0]) < peaks / 127 + 1e-3)
    (row, column), maps = cell, values[layer][:, [number - 1]]
    seen = max_pool(values[1])[0] if layer == 2 else values[0].reshape(1, 28, 28)
    window = seen[look["channel"], row : row + 5, column : column + 5]
    assert window.any() and look["window"] == pytest.approx(window.ravel(), abs=2e-3)
    assert look["products"] == pytest.approx(np.multiply(look["window"], look["weights"]))
    assert sum(look["products"]) + look["others"] + look["bias"] == pytest.approx(look["sum"], 1e-4)
    assert look["output"] == pytest.approx(maps[0, 0, row, column], abs=2e-3)
    assert look["output"] == pytest.approx(max(look["sum"], 0), abs=1e-5)
    kept = max_pool(maps)[0, 0, row // 2, column // 2]
    assert look["kept"] == max(look["square"]) == pytest.approx(kept, abs=2e-3)


def test_every_maps_strongest_cell_is_its_sum(ask):
    for chosen in ([1, 1], [1, 3], [2, 1], [2, 2], [2, 60]):
        look, arrays = looked(ask, map=chosen, strokes=STROKES)
        own = arrays[f"maps{look['layer']}"][look["filter"]]
        assert own[tuple(look["cell"])] == own.max()
        assert look["output"] == pytest.approx(max(look["sum"], 0), abs=1e-5)
    assert "no filters" in ask(view="filters", link="dataset=mnist")[0]["problem"]
    assert "cell" in looked(ask, cell=[99, 0])[0]["problem"].lower()


def test_the_player_gets_the_first_filters_and_true_counts(ask):
    header, arrays = ask(view="run", link=LINK)
    start = untrained(CONFIG, load_dataset(CONFIG)).network
    first = start.weights[0].T
    assert np.abs(arrays["nodes"][0] - 127 * first / np.abs(first).max()).max() <= 0.51
    assert not any(":" in name for name in arrays)
    counts = header["scene"]["weightCounts"]
    assert (counts["all"], counts["inFilters"]) == (sum(w.size for w in start.weights), 75 + 300)
    assert counts["dense"] == sum(w.size for w in shipped_model("mnist-best").network.weights)


@pytest.mark.parametrize("name", ["mnist-conv", "mnist-conv-best", "fashion-conv"])
def test_the_site_plays_a_film_that_is_its_presets_run(name, complete, monkeypatch):
    config, host = PRESETS[name], site_host({})
    scenery = scenery_for(config, None)
    start = untrained(config, scenery.data)
    run, pictures, _ = films.load_film(start, films.FILMED[config])
    for network, at in ((start.network, 0), (run.network, -1)):
        scores = score(config, scenery.data, network, 0)
        assert scores.test_loss == pytest.approx(run.history[at].test_loss, rel=1e-3)
    for kind, array in scenery.frame(config, run.network, start.network).items():
        assert np.abs(array.astype(float) - pictures[-1][kind]).max() <= 2, kind

    header, _ = unpack(complete(answer({"view": "run", "link": f"preset={name}"}, host)))
    assert header["end"]["final"]["test_accuracy"] == run.final.test_accuracy
    assert header["scene"]["line"].endswith("a recording") and "seconds" not in header["scene"]

    # Its Layers tab trains nothing, and is of the same run.
    monkeypatch.setattr(training, "step", None)
    asked = {"link": f"preset={name}", "run": header["run"], "have": len(pictures) - 1}
    header, arrays = unpack(complete(answer({"view": "layers", **asked}, host)))
    assert header["steps"] == [config.steps]
    for kind, array in layers._measure(config, scenery.data, run.snapshot).items():
        assert arrays[kind][0] == pytest.approx(array, rel=0.01, abs=0.01), kind
    asked |= {"view": "drawing", "step": 20, "strokes": [[[200, 80], [200, 320]]]}
    assert unpack(complete(answer(asked, host)))[0]["step"] == config.steps


def test_a_shift_breaks_the_three_readers_to_different_degrees():
    data = scenery_for(CONFIG, None).data
    moved = np.roll(data.x_test[:300].reshape(-1, 28, 28), 4, axis=2).reshape(-1, 784)
    simple, dense, conv = (
        np.mean(shipped_model(name).scores(moved).argmax(axis=1) == data.y_test[:300])
        for name in SHIPPED
    )
    assert simple + 0.2 < dense < conv - 0.03
