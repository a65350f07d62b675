"""Only a Refusal is shown as advice. A fault is logged, and trying again can get past it."""

import asyncio
import itertools
import json
import logging
import os
import signal
import threading

import pytest

from nn_core.cli import main
from nn_core.exercises.reading import packed
from nn_core.homework import collecting
from nn_core.live.protocol import failure
from nn_core.live.protocol.wire import unpack
from nn_core.live.running.frames import Filming
from nn_core.live.running.live_run import LiveRun
from nn_core.live.work import workers
from nn_core.live.work.scheduler import NOW, Job
from nn_core.publishing import in_browser
from tests.paths import ROOT


def broken(*_, **__):
    raise ValueError("operands could not be broadcast together")


@pytest.fixture
def in_a_worker(complete):
    """Make calls in turn in one worker, and get each one's result or error."""

    async def scene(calls):
        scheduler, (worker, _) = workers.server_scheduler(1)
        outcomes = []
        for call in calls:
            try:
                outcomes.append(await scheduler.run(*call))
            except Exception as error:
                outcomes.append(error)
        worker.stop()
        return outcomes

    return lambda *calls: complete(scene(calls))


@pytest.mark.parametrize(
    ("view", "link"),
    [
        ("run", ""),
        ("pins", ""),
        ("walk", "network=run"),
        ("homework", "homework=One&tasks=hidden-nodes"),
    ],
)
def test_an_error_from_numpy_is_no_views_advice(ask, monkeypatch, view, link):
    monkeypatch.setattr(LiveRun, "reach", broken)
    with pytest.raises(ValueError, match="broadcast"):
        ask(view=view, link=link, student="s1")


def test_a_fault_in_reading_a_table_is_not_kept_as_the_tables_problem(ask, host, monkeypatch):
    table = ("a,kind\n" + "".join(f"{n % 7},{'xy'[n % 2]}\n" for n in range(40))).encode()
    link = f"dataset=table&table={host.uploads.add('mine', 'table', 't.csv', table)}"
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="broadcast"):
        patch.setattr("nn_core.tables.prepare_table", broken)
        ask(view="run", link=link, token="mine")
    assert ask(view="run", link=link, token="mine")[0]["frames"]


def test_a_fault_in_taking_a_slice_reaches_the_request_and_the_next_one_works(ask, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="broadcast"):
        patch.setattr(Filming, "take", broken)
        ask(view="run")
    assert ask(view="run")[0]["frames"]


def test_a_job_that_failed_starts_afresh(host, complete):
    class Counting(Job):
        size, text = 0, "1"

        def take(self, result):
            self.text = "spoilt"

    job = host.job(("count",), Counting)
    host.watched.hold(job, "mine")
    with pytest.raises(ValueError, match="spoilt"):
        complete(host.work(job, lambda: (int, job.text), NOW, seconds=60))
    assert job.key not in host.watched and job.key not in host.awaited
    assert host.job(("count",), Counting).text == "1"


def test_the_log_has_the_workers_traceback_and_the_page_has_none_of_it(in_a_worker, caplog):
    (error,) = in_a_worker((json.loads, "{"))
    with caplog.at_level(logging.ERROR):
        header = unpack(failure(error))[0]
    assert "in raw_decode" in caplog.text
    assert header["failed"] and "Expecting" not in header["problem"]


def test_a_worker_is_sound_after_a_call_that_could_not_be_sent(in_a_worker):
    error, result = in_a_worker((max, bytes(1_000_000), threading.Lock()), (int, "7"))
    assert (type(error), result) == (TypeError, 7)


@pytest.mark.skipif(os.name != "posix", reason="SIGKILL is POSIX's")
@pytest.mark.parametrize(("kills_each_time", "kind"), [(0, RuntimeError), (1, MemoryError)])
def test_a_killed_worker_is_out_of_memory_only_if_the_system_says_so(
    in_a_worker, monkeypatch, kills_each_time, kind
):
    monkeypatch.setattr(workers, "_kills_for_memory", itertools.count(5, kills_each_time).__next__)
    killed, crashed = in_a_worker((signal.raise_signal, signal.SIGKILL), (os._exit, 1))
    assert (type(killed), type(crashed)) == (kind, RuntimeError)


def test_a_fault_keeps_its_traceback_on_the_command_line(monkeypatch):
    monkeypatch.setattr("nn_core.cli.train.fit", broken)
    monkeypatch.setattr("nn_core.cli.predict.load_model", broken)
    monkeypatch.setattr("nn_core.cli.export.load_model", broken)
    monkeypatch.setattr(collecting, "read_hand_in", broken)
    hand_ins = str(ROOT / "tests/fixtures/hand-ins")
    for words in (["train"], ["predict", "m", "t"], ["export", "m", "o.py"], ["grade", hand_ins]):
        with pytest.raises(ValueError, match="broadcast"):
            main(words)


def test_a_published_site_reports_a_fault_in_the_same_way(complete, monkeypatch, tmp_path, caplog):
    (tmp_path / in_browser.LESSONS).write_text("[]")
    (tmp_path / in_browser.EXERCISES).write_bytes(packed())
    monkeypatch.setattr(in_browser, "app_folder", lambda: tmp_path)
    monkeypatch.setattr(LiveRun, "reach", broken)

    async def scene():
        replies = asyncio.Queue()
        in_browser.Desk(None).ask(1, '{"view": "run"}', lambda _, reply: replies.put_nowait(reply))
        return unpack(await replies.get())[0]

    assert complete(scene())["failed"] and "in broken" in caplog.text
