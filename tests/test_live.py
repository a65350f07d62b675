"""The server's side of the live view: shared runs, the gate, and replies to the browser."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nn_core import fit, load_dataset, preset
from nn_core.live.wire import pack, unpack
from ui import cache, gate, live, player
from ui.pictures import flat_weights
from ui.workspace import Workspace, live_run


def test_a_live_run_is_the_headless_run():
    config = preset(steps=400, optimizer="adam", learning_rate=0.01)
    watched, headless = live_run(config, None), fit(config)
    assert watched.finish().final.test_loss == headless.final.test_loss
    assert np.array_equal(watched.frames[-1].arrays["weights"], flat_weights(headless.network))
    assert [frame.scores.step for frame in watched.frames] == watched.stops


def test_a_run_is_trained_only_as_far_as_it_is_asked_for():
    run = live_run(preset(seed=101), None)
    assert [frame.scores.step for frame in run.frames_after(run.stops[50], 3, 60)] == run.stops[
        51:54
    ]
    assert run.run.snapshot.step == run.stops[53]
    assert run.frames_after(run.stops[53], 3, 60, left=lambda: True) == []


def test_sixty_visitors_on_one_link_cost_one_training(monkeypatch):
    steps, unfold = [], live.unfold

    def counted(*arguments):
        for run in unfold(*arguments):
            steps.append(len(run.history))
            yield run

    monkeypatch.setattr(live, "unfold", counted)
    with ThreadPoolExecutor(60) as pool:
        runs = list(pool.map(lambda _: live_run(preset(seed=102), None).finish(), range(60)))
    assert len({id(run) for run in runs}) == 1
    assert steps == sorted(steps)


def test_the_cache_is_bounded_and_holds_no_table():
    for seed in range(40):
        live_run(preset("mnist", hidden=64, seed=seed), None)
    table = live_run(preset("table"), load_dataset(preset()))
    assert sum(run.size for run, _ in cache._runs.values()) <= cache.MOST_BYTES
    assert all(config.dataset != "table" for config in cache._runs)
    assert table is not live_run(preset("table"), load_dataset(preset()))


def test_turns_are_taken_in_the_order_asked_but_urgent_ones_first():
    order = []

    def visit(number):
        with gate.turn(urgent=number in (2, 4)):
            order.append(number)

    threads = [threading.Thread(target=visit, args=(number,)) for number in range(5)]
    with gate.turn():
        for waiting, thread in enumerate(threads, 2):
            thread.start()
            while len(gate._queue) < waiting:
                time.sleep(0.001)
        assert order == []
    for thread in threads:
        thread.join()
    assert order == [2, 4, 0, 1, 3]


def test_training_longer_goes_on_from_the_end_and_equals_a_longer_run():
    space = Workspace(preset(steps=200, seed=103))
    space.current_run().finish()
    space.train_longer()
    longer = space.current_run()
    assert longer.run.snapshot.step == 200
    assert longer.finish().final.test_loss == fit(preset(steps=400, seed=103)).final.test_loss


def test_continuing_from_a_step_records_a_change_and_a_later_slider_restarts():
    space = Workspace(preset(changes=[(100, 0.5, 0), (900, 0.3, 0)]), branch_step=500)
    space.change(l2=0.01)
    assert space.config.changes == ((100, 0.5, 0), (500, 0.3, 0.01))
    space.change(hidden=4)
    assert space.config == preset(hidden=4, learning_rate=0.3, l2=0.01)


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=8,
)


@given(anything, anything)
def test_any_frame_request_gets_a_bounded_reply(have, want):
    space = Workspace(preset(steps=300))
    run = space.current_run()
    line = player._Line(need={"run": run.key, "have": have, "want": want})
    header, _ = unpack(pack(*player.message(space, run, line)))
    assert len(header["frames"]) <= player.MOST_FRAMES


@given(st.lists(anything, max_size=3), st.sampled_from(["added", "removed", "off"]))
def test_any_edit_from_the_browser_is_taken_or_explained(values, name):
    space = Workspace(preset())
    space.change(**{name: values})
    assert bool(space.notes) == (len(getattr(space.config, name)) != len(values))


@pytest.mark.filterwarnings("error")
def test_a_diverged_run_can_be_sent():
    space = Workspace(preset("slope", learning_rate=1e12))
    run = space.current_run()
    run.finish()
    header, _ = unpack(pack(*player.message(space, run, player._Line())))
    assert header["end"]["divergedAt"] == 1
    assert header["end"]["final"]["margin_accuracy"] is None
