"""The answers that the live view gets, and the files that it saves."""

import asyncio
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from nn_core import diagnose, fit, preset
from nn_core.live import answer
from nn_core.live.protocol import VIEWS
from nn_core.live.protocol.wire import unpack
from nn_core.live.running import frames as filming
from nn_core.live.running.scenes import flat_weights
from nn_core.live.work.host import CACHE_BYTES
from nn_core.model import load_model


def watch(ask, link, **more):
    """Every frame's scores, and the last answer."""
    header, arrays = ask(view="run", link=link, **more)
    frames = header["frames"]
    while "end" not in header or frames[-1]["step"] < header["end"]["final"]["step"]:
        held = {"film": header["film"], "have": frames[-1]["step"], "want": 48}
        header, later = ask(view="run", link=link, **held, **more)
        frames, arrays = frames + header["frames"], later or arrays
    return frames, header, arrays


def saved(ask, link, kind, **more):
    while "share" in (reply := ask(view="save", kind=kind, link=link, **more))[0]:
        pass
    return reply[1]["file"].tobytes()


def test_a_live_run_is_the_headless_run(ask):
    frames, _, arrays = watch(ask, "steps=900&optimizer=adam&learning_rate=0.01")
    run = fit(preset(steps=900, optimizer="adam", learning_rate=0.01))
    assert [frame["test_loss"] for frame in frames] == [each.test_loss for each in run.history]
    assert np.array_equal(arrays["weights"][-1], flat_weights(run.network))


def test_training_longer_gives_the_one_result_of_its_recipe(ask):
    link = "noise=0.3&learning_rate=2&seed=4&steps=300"
    watch(ask, link)
    frames, header, _ = watch(ask, f"{link}&set_steps=600")
    afresh = fit(preset(noise=0.3, learning_rate=2, seed=4, steps=600))
    assert [frame["step"] for frame in frames] == [each.step for each in afresh.history]
    assert header["end"]["verdict"]["title"] == diagnose(afresh).title


def test_a_run_is_trained_only_as_far_as_it_is_asked_for(ask):
    opening, _ = ask(view="run", link="")
    assert "end" not in opening and opening["trained"] < 300
    stops, held = opening["scene"]["stops"], {"film": opening["film"], "have": 0}
    while (header := ask(view="run", link="", want=45, **held)[0])["trained"] < stops[45]:
        pass
    assert header["trained"] == header["frames"][-1]["step"] == stops[45]


def test_a_preview_is_that_values_run_at_the_step_shown(ask):
    while "share" in (reply := ask(view="preview", link="steps=300&set_l2=0.1"))[0]:
        pass
    run = fit(preset(steps=300, l2=0.1))
    assert np.array_equal(reply[1]["weights"][0], flat_weights(run.network))
    header, _ = ask(view="preview", link="steps=300&set_l2=0.1", step=21)
    assert header["frames"][-1]["train_loss"] == run.history[21].train_loss
    assert header["run"] == ask(view="run", link="steps=300&l2=0.1")[0]["run"]


def previewed(ask, **request):
    while "share" in (reply := ask(view="preview", **request))[0]:
        pass
    return reply


@pytest.mark.parametrize(
    ("link", "slider", "step"),
    [
        ("steps=60&learning_rate=0.15&off=1:2", "learning_rate", None),
        ("steps=200&optimizer=adam&decay=cosine&l1=0.001&validation_share=0.2", "l2", 37),
        ("steps=40&loss=hinge&hidden=3,3", "l2", 0),
        ("dataset=slope&steps=100&activation=linear", "learning_rate", None),  # some diverge
        ("dataset=mnist&steps=6&train_size=1000", "l2", None),
        ("dataset=fashion&steps=6&pixels=raw&loss=squared&weights=raw", "learning_rate", None),
    ],
)
def test_a_sliders_stack_gives_exactly_the_preview_of_each_value(ask, link, slider, step):
    header, arrays = previewed(ask, link=link, slider=slider, step=step)
    stops = ask(view="place", link=link)[0]["sliders"][slider]["stops"]
    assert [own.pop("value") for own in header["values"]] == stops
    for at, (value, own) in enumerate(zip(stops, header["values"], strict=True)):
        alone, pictures = previewed(ask, link=f"{link}&set_{slider}={value}", step=step)
        assert own | {"scene": header["scene"] | own["scene"], "number": None} == alone
        for name, picture in pictures.items():
            assert np.array_equal(picture, arrays[name] if "." in name else arrays[name][at, None])
    assert "slope" not in link or len({own["divergedAt"] for own in header["values"]}) > 2


@pytest.mark.parametrize(
    ("link", "slider"),
    [
        ("", "width"),
        ("dropout=0.1", "l2"),
        ("from=50&l2=1", "l2"),
        ("dataset=painted", "l2"),
        ("dataset=mnist&hidden=8", "l2"),
    ],
)
def test_runs_that_cannot_be_stacked_are_left_to_be_asked_for_one_by_one(ask, link, slider):
    assert ask(view="preview", link=link, slider=slider)[0]["values"] == []


def test_sixty_visitors_on_one_link_cost_one_training(host, complete, monkeypatch):
    steps, record = [], filming.record
    monkeypatch.setattr(filming, "record", lambda *a: steps.append(a[1].step) or record(*a))

    async def together():
        return await asyncio.gather(*(answer({"view": "run"}, host) for _ in range(60)))

    assert all(unpack(reply)[0]["frames"] for reply in complete(together()))
    assert steps and steps == sorted(set(steps))


def test_the_cache_is_bounded(ask, host):
    for seed in range(45):
        ask(view="preview", link=f"dataset=mnist&hidden=256&steps=1&train_size=10&seed={seed}")
    assert 10 < sum(len(key) == 2 for key in host.cache) < 45  # runs, and not their pictures
    assert sum(job.size for job in host.cache.values()) <= CACHE_BYTES


def test_images_show_what_was_learned_unless_raw_values_are_asked_for(ask):
    link = "dataset=mnist&hidden=4&steps=20"
    assert not ask(view="run", link=link)[1]["nodes"][0].any()
    learned, raw = (watch(ask, link + more)[2] for more in ("", "&weights=raw"))
    for name in ("nodes", "tiles"):  # the top row of pixels is never inked
        assert not learned[name][-1][:, :10].any() and raw[name][-1][:, :10].any()
    worn = watch(ask, f"{link}&l2=0.5")[2]
    assert not worn["nodes"][-1][:, :10].any()
    assert worn["left"][-1] == pytest.approx(0.9**20, rel=1e-3)


@pytest.mark.filterwarnings("error")
def test_a_diverged_run_can_be_sent_and_its_fix_is_a_link(ask):
    _, header, _ = watch(ask, "dataset=slope&learning_rate=1e12")
    assert header["end"]["divergedAt"] == 1
    assert header["end"]["final"]["margin_accuracy"] is None
    assert watch(ask, header["end"]["verdict"]["link"])[1]["end"]["divergedAt"] is None


@pytest.mark.parametrize(("link", "step"), [("", 300), ("&at=21", 21), ("&at=0", 0)])
def test_save_gives_what_is_shown(ask, link, step):
    link = f"steps=300&decay=linear&off=1:2{link}"
    model = load_model(saved(ask, link, "model"))
    weights = ask(view="preview", link=link, step=step)[1]["weights"][0]
    assert np.array_equal(model.network.weights[0].ravel(), weights[:16])
    assert not model.network.weights[1][1].any()
    assert (model.step or 0) == step % 300


@pytest.mark.parametrize("link", ["steps=3", "dataset=mnist&hidden=4&steps=3&train_size=50"])
def test_the_animation_is_made_of_the_runs_frames(ask, link):
    assert Image.open(io.BytesIO(saved(ask, link, "animation"))).n_frames == 4


def test_the_figures_hold_the_network(ask):
    assert "network.svg" in zipfile.ZipFile(io.BytesIO(saved(ask, "steps=2", "figures"))).namelist()


def test_what_is_said_of_a_run_allows_for_changes_and_nodes_off(ask):
    header, _ = ask(view="preview", link="steps=60&from=50&set_l2=0.05", step=0)
    assert header["scene"]["label"].endswith("λ 0, then rate 0.2, λ 0.05 from step 50")
    assert watch(ask, "steps=60&off=1:1")[1]["end"]["verdict"]["title"].endswith("all nodes on")


def test_long_work_waits_for_consent_and_moves_only_while_asked(ask):
    link = "dataset=mnist&hidden=256,256,256,256,256,256&steps=100000"
    header, _ = ask(view="save", kind="model", link=link)
    assert header["consent"] and header["seconds"] > 300
    assert ask(view="run", link=link)[0]["trained"] == 0
    assert 0 < ask(view="save", kind="model", link=link, agreed=True)[0]["share"] < 0.1


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)
PARTS = ["number", "token", "film", "have", "want", "step", "kind", "text", "strokes", "state"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([*VIEWS, "other"]), st.dictionaries(st.sampled_from(PARTS), ANYTHING))
def test_any_request_gets_an_answer(ask, view, parts):
    header, _ = ask(view=view, link="dataset=painted&steps=2", **parts)
    assert json.dumps(header, allow_nan=False) and len(header) > 1


def test_the_live_view_needs_numpy_alone():
    script = (
        "import sys, nn_core.live.views.train.player, nn_core.live.views.page;"
        "print(*{'streamlit', 'pandas', 'scipy', 'sklearn', 'matplotlib', 'PIL', 'pydantic'}"
        " & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
