import numpy as np
import pytest

from nn_core.datasets import load_dataset
from nn_core.live.address.place import read_place
from nn_core.live.running.scenes import flat_weights, network_from
from nn_core.live.views.train import landscape as module
from nn_core.runs import checkpoints, fit
from nn_core.runs.loss_surface import main_directions
from nn_core.runs.scoring import SAMPLE, score
from nn_core.training import train

START = "hand=0:1:1:1:-1,0:1:0:1:-1"


@pytest.fixture
def landscape(ask):
    def landscape(link):
        while True:
            header, arrays = ask(view="landscape", link=link)
            if "share" not in header and not header.get("unfinished"):
                return header, arrays

    return landscape


def engine(link, stops=None):
    config = read_place(link).config
    data = load_dataset(config)
    stops = stops or checkpoints(config, data)
    return config, data, [each.network for each in train(config, data, stops=stops)]


def height(config, data, flat, like):
    network = network_from(flat.astype(np.float32), like)
    scores = score(config, data, network, config.steps, SAMPLE + 1, 1)
    return scores.train_loss + scores.penalty


def some_places(header, heights):
    left, right, bottom, top = header["bounds"]
    side = header["side"]
    for row, column in np.random.default_rng(0).integers(side, size=(12, 2)):
        across, up = np.linspace(left, right, side)[column], np.linspace(top, bottom, side)[row]
        yield np.array([across, up]), heights[row * side + column]


@pytest.mark.parametrize("more", ["", "&scaled=false", "&l2=0.3&l1=0.2"])
def test_a_lines_contours_are_the_engines_loss(landscape, more):
    link = f"dataset=line&{START}{more}"
    (header, arrays), (config, data, networks) = landscape(link), engine(link)
    for place, drawn in some_places(header, arrays["heights"]):
        assert drawn == pytest.approx(height(config, data, place, networks[0]), rel=1e-4)
    lowest = height(config, data, np.array(header["best"]), networks[0])
    assert lowest == pytest.approx(arrays["heights"].min(), rel=1e-4)
    assert "explained" not in header
    assert header["penalised"] == ("l2" in more)


def test_the_arrow_is_the_slope_of_the_landscape(landscape):
    link = f"dataset=line&{START}&l2=0.2&batch_size=3"
    (_, arrays), (config, data, networks) = landscape(link), engine(link)
    for step in (0, 5):
        place = arrays["path.sgd"][step]
        rises = [
            height(config, data, place + nudge, networks[0])
            - height(config, data, place - nudge, networks[0])
            for nudge in 0.05 * np.eye(2)
        ]
        np.testing.assert_allclose(arrays["slope.sgd"][step], np.array(rises) / 0.1, atol=1e-3)


def test_each_racer_takes_every_step_of_its_own_run(landscape):
    link = f"dataset=line&{START}&batch_size=5&momentum=0.7"
    header, arrays = landscape(f"{link}&race=1")
    assert [path["name"] for path in header["paths"]] == ["sgd", "momentum", "adam"]
    for name in ("sgd", "momentum", "adam"):
        *_, networks = engine(f"{link}&optimizer={name}", range(101))
        np.testing.assert_array_equal(arrays[f"path.{name}"], list(map(flat_weights, networks)))
    assert len(landscape(link)[0]["paths"]) == 1


def test_too_large_a_rate_zigzags_off_a_map_that_holds_still(landscape):
    header, arrays = landscape(f"dataset=line&{START}&learning_rate=3")
    misses = arrays["path.sgd"][:8, 1] - header["best"][1]
    assert (misses[1:] * misses[:-1] < 0).all()
    assert abs(misses[-1]) > header["bounds"][3] - header["bounds"][2]
    assert header["bounds"] == landscape("dataset=line")[0]["bounds"]


@pytest.mark.parametrize(
    "link",
    [
        "hidden=5,4&activation=tanh&steps=200&l2=0.01",
        "dataset=blobs&hidden=0&loss=hinge&steps=100",
        "dataset=wave&steps=200",
    ],
)
def test_a_slice_is_the_engines_loss_through_the_paths_main_directions(landscape, link):
    (header, arrays), (config, data, networks) = landscape(link), engine(link)
    path = np.stack([flat_weights(network) for network in networks])
    directions, places, _ = main_directions(path)
    for place, drawn in some_places(header, arrays["heights"]):
        flat = path[-1] + place @ directions
        assert drawn == pytest.approx(height(config, data, flat, networks[0]), rel=1e-3)
    np.testing.assert_allclose(arrays[f"path.{config.optimizer}"], places, atol=1e-5)
    spreads = np.linalg.svd(path - path[-1], compute_uv=False) ** 2
    assert header["explained"] == pytest.approx(spreads[:2].sum() / spreads.sum(), abs=1e-4)
    kept = (places**2).sum() / ((path - path[-1]) ** 2).sum()
    assert header["explained"] == pytest.approx(kept, abs=1e-4)


@pytest.mark.parametrize("points", [1, 2, 5])
def test_a_path_that_goes_nowhere_still_has_a_sheet(points):
    directions, places, share = main_directions(np.ones((points, 6), np.float32))
    np.testing.assert_allclose(directions @ directions.T, np.eye(2), atol=1e-6)
    assert (share, places.any()) == (1, False)


def test_a_run_that_diverges_has_a_slice(landscape):
    link = "dataset=hills&learning_rate=10&optimizer=sgd"
    header, arrays = landscape(link)
    assert header["paths"][0]["steps"][-1] < fit(read_place(link).config).diverged_at
    assert np.isfinite(arrays["path.sgd"]).all()
    assert np.isfinite(arrays["heights"]).any()


def test_a_large_networks_weights_are_few_and_soon_let_go(landscape, host, monkeypatch):
    monkeypatch.setattr(module, "PATH_BYTES", 300_000)
    header, _ = landscape("dataset=mnist&steps=60")
    steps = header["paths"][0]["steps"]
    assert (len(steps), steps[0], steps[-1]) == (300_000 // (4 * 7850), 0, 60)
    assert not any(module._weights in key for key in host.cache)
    assert host.cache["", header["run"], module.landscape].map.sheet is None


def test_watching_a_run_with_a_tab_in_its_link_does_none_of_the_tabs_work(ask, host):
    ask(view="run", link="steps=50&tab=landscape")
    assert not any(module.landscape in key or module._weights in key for key in host._jobs)


def test_no_points_is_said(ask):
    assert "no training points" in ask(view="landscape", link="dataset=painted")[0]["problem"]


@pytest.mark.parametrize(("scaled", "name"), [("true", "(x − 3.5) ÷ 2"), ("false", "x")])
def test_a_lines_input_is_named_as_the_network_gets_it(ask, landscape, scaled, name):
    link = f"dataset=line&steps=2&scaled={scaled}"
    assert ask(view="run", link=link)[0]["scene"]["inputs"] == [name]
    assert landscape(link)[0]["input"] == name


@pytest.mark.parametrize("penalty", ["", "&l2=0.3&l1=0.05"])
def test_a_line_with_no_bias_can_reach_the_lowest_place_marked(landscape, penalty):
    header, arrays = landscape(f"dataset=line&bias=false&steps=200&batch_size=1000{penalty}")
    assert arrays["path.sgd"].reshape(-1, 2)[-1] == pytest.approx(header["best"], abs=1e-3)
    slopes = arrays["slope.sgd"].reshape(-1, 2)
    assert slopes[0, 0] and not slopes[:, 1].any()


@pytest.mark.parametrize(
    ("own", "is_offered"),
    [("projector=1", True), ("controls=l2", False), ("projector=1&controls=l2", False)],
)
def test_a_projector_keeps_weights_by_hand_unless_the_link_does_not(ask, own, is_offered):
    assert ask(view="run", link=f"dataset=line&steps=2&{own}")[0]["options"]["hand"] == is_offered


def test_one_node_is_singular_in_the_legend(ask):
    assert ask(view="run", link="hidden=1&steps=2")[0]["scene"]["label"].startswith("1 node, ")
