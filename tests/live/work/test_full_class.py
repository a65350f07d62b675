"""A class on one server: no watched run goes backwards, and no slice holds a worker for long."""

import io

import numpy as np
import pytest
from cachetools import LRUCache
from PIL import Image

from nn_core import fit, load_dataset, preset, training
from nn_core.live.running import frames as filming
from nn_core.live.work import scheduler
from nn_core.runs import scoring
from nn_core.runs.stacking import advance

LINK = "dataset=mnist&hidden=128&train_size=200&steps=12"


class Watcher:
    def __init__(self, ask, link, token):
        self.ask, self.request, self.trained = ask, {"link": link, "token": token}, []
        self.steps, self.tiles = [], []

    def turn(self, want=3):
        header, arrays = self.ask(view="run", want=want, **self.request)
        if "queued" not in header:
            self.steps += [frame["step"] for frame in header["frames"]]
            self.tiles += list(arrays.get("tiles", ()))
            self.trained.append(header["trained"])
            self.request |= {"film": header["film"], "have": self.steps[-1]}
        return header

    def finish(self):
        while "end" not in (header := self.turn(48)) or self.steps[-1] < self.trained[-1]:
            pass
        return header["end"]


@pytest.fixture
def now(host, monkeypatch):
    """A clock that stands still until a test moves it."""
    now = [0]
    host.watched._clock = host.awaited._clock = lambda: now[0]
    for module in ("views.train.player", "running.live_run", "work.host"):
        monkeypatch.setattr(f"nn_core.live.{module}.REPLY_SECONDS", 0)
    return now


def test_thirty_runs_train_once_though_the_cache_cannot_hold_them(ask, host, now, monkeypatch):
    host.cache = LRUCache(4_000_000, host.cache.getsizeof)
    steps, step = [], training.step
    monkeypatch.setattr(training, "step", lambda *given: steps.append(1) or step(*given))
    monkeypatch.setattr("nn_core.live.views.train.player.OPENING_SECONDS", 1)
    watchers = [Watcher(ask, f"{LINK}&seed={seed}", str(seed)) for seed in range(30)]
    for _ in range(5):
        for watcher in watchers:
            assert "queued" not in watcher.turn()
    for watcher in watchers:
        watcher.finish()
        assert watcher.trained == sorted(watcher.trained)
        assert watcher.steps == list(range(13))
    assert len(steps) == 30 * 12


def test_pictures_that_the_cache_dropped_are_made_again_without_setting_the_run_back(ask, host):
    first, late = Watcher(ask, LINK, "first"), Watcher(ask, LINK, "late")
    first.finish()
    host.cache.clear()
    late.finish()
    assert set(late.trained) == {12} and np.array_equal(late.tiles, first.tiles)
    host.cache.clear()
    while "share" in (reply := ask(view="save", kind="animation", link=LINK))[0]:
        pass
    assert Image.open(io.BytesIO(reply[1]["file"].tobytes())).n_frames == 13


def test_a_class_that_reloads_takes_turns_and_films_each_run_once_more(ask, host, now, monkeypatch):
    host.cache, host.awaited.budget = LRUCache(2_000_000, host.cache.getsizeof), 4_000_000
    monkeypatch.setattr("nn_core.live.views.train.player.OPENING_SECONDS", 1)
    links = [f"{LINK}&seed={seed}" for seed in range(8)]
    for link in links:
        Watcher(ask, link, link[-1]).finish()
    host.cache.clear()
    steps, step = [], training.step
    monkeypatch.setattr(training, "step", lambda *given: steps.append(1) or step(*given))
    monkeypatch.setattr(filming, "slice_end", lambda: 1e-9)  # a slice does the least that it can
    watchers, answers = [Watcher(ask, link, link[-1]) for link in links], []
    while (behind := [each for each in watchers if 12 not in each.steps]) and len(answers) < 3000:
        answers += [each.turn() for each in behind]
    assert not behind and any("queued" in answer for answer in answers)
    assert len(steps) < 1.5 * 8 * 12


def test_with_no_room_newcomers_are_told_and_start_in_their_order(ask, host, now):
    host.watched.budget = 2_000_000
    links = [f"{LINK}&steps=500&optimizer=adam&seed={seed}" for seed in range(3)]
    first, second, third = (Watcher(ask, link, link[-1]) for link in links)
    assert [each.turn().get("queued") for each in (first, second, third)] == [None, 1, 2]
    assert "number 2 in the queue" in third.turn()["problem"]
    assert ask(view="run", link="dataset=moons")[0]["frames"]

    for watcher, place in ((first, None), (second, 1)):  # a slider costs nobody their place
        watcher.request["link"] += "&set_l2=0.01"
        assert watcher.turn().get("queued") == place
    for _ in range(3):
        assert [each.turn().get("queued") for each in (second, third)] == [1, 2]
        now[0] += host.watched.seconds / 3
    assert [each.turn().get("queued") for each in (third, second, third)] == [2, None, 1]


def test_all_who_queued_for_one_run_leave_the_queue_when_it_starts(ask, host, now):
    host.watched.budget = 2_000_000
    first = Watcher(ask, f"{LINK}&steps=500&optimizer=adam", "first")
    rest = [Watcher(ask, f"{LINK}&seed={seed}", token) for seed, token in ("1a", "1b", "2c")]
    assert [each.turn().get("queued") for each in (first, *rest)] == [None, 1, 2, 3]
    host.watched.budget *= 10
    assert [each.turn().get("queued") for each in rest] == [None] * 3


def test_a_visitor_who_moves_on_does_not_queue_behind_their_own_runs(ask, host, now):
    host.watched.budget = 2_500_000
    for seed in range(5):
        now[0] += 1
        assert "queued" not in ask(view="run", link=f"{LINK}&seed={seed}", token="mine")[0]


@pytest.fixture
def rows_a_slice(monkeypatch):
    """With no time in a slice, each does the least that it can. The rows that each one scored."""
    rows, forward, slice_end = [0], scoring.forward, scheduler.slice_end

    def counted(network, inputs):
        rows[-1] += len(inputs)
        return forward(network, inputs)

    def begin():
        rows.append(0)
        return slice_end() - 1

    monkeypatch.setattr(scoring, "forward", counted)
    for module in (scheduler, filming):
        monkeypatch.setattr(module, "slice_end", begin)
    return rows


def test_a_convolution_is_scored_in_slices_with_the_same_figures(ask, rows_a_slice):
    end = Watcher(ask, "dataset=mnist&conv=2&steps=2&off=1:1&hidden=4", "").finish()
    assert max(rows_a_slice) == 64
    config = preset("mnist", conv=(2,), hidden=(4,), steps=2)
    assert end["final"]["test_loss"] == fit(config).final.test_loss
    assert end["withOff"]["test_loss"] == fit(config.replace(off=((1, 1),))).final.test_loss


def test_a_sweep_scores_a_convolution_in_slices_too(rows_a_slice):
    config = preset("mnist", conv=(2,), steps=2, train_size=500, validation_share=0.2, keep="best")
    data, news = load_dataset(config), None
    while not (news and news.runs):
        rows_a_slice.append(0)
        news = advance([config], data, news and news.state, 0)
    assert max(rows_a_slice) == 64
    assert news.runs[0].final.test_loss == fit(config).final.test_loss
