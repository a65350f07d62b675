"""A server under a whole class: who goes first, and what its log says."""

import asyncio
import threading
import time

import pytest

from nn_core.live.work.scheduler import NOW, SLICES, SPARE
from ui.shell import overload, pacing, turns


@pytest.mark.parametrize(("patience", "warnings"), [(NOW, 2), (SPARE, 0)], ids=["runs", "previews"])
def test_an_overloaded_server_names_the_flag_once_in_a_while(
    host, complete, caplog, patience, warnings
):
    lane, watch = host.scheduler.lanes[SLICES], overload.OverloadWatch(host, False)

    async def scene():
        waiting = [asyncio.ensure_future(lane.take(patience)) for _ in range(lane.size + 1)]
        await asyncio.sleep(0)
        now = time.monotonic() + 1
        for _ in range(3):  # short rushes
            for second in [*range(overload.LOOKS - 1), -1000]:
                watch.look(now + second)
        assert not caplog.records
        for second in range(overload.QUIET_SECONDS + 100):
            watch.look(now + second)
        waiting[-1].cancel()

    complete(scene())
    assert caplog.text.count("overloaded") == caplog.text.count("--train-in-browser") == warnings


def test_pages_take_turns_except_while_one_waits():
    ran = []

    def page():
        with turns.turn():
            ran.append("other")

    other = threading.Thread(target=page)
    with turns.turn():
        other.start()
        other.join(0.05)
        ran.append("first")
        with turns.standing_aside():
            other.join()
        ran.append("first again")
    with pytest.raises(InterruptedError), turns.turn(), turns.standing_aside():
        raise InterruptedError  # as when Streamlit stops a page for a newer run
    assert ran == ["first", "other", "first again"] and not turns._lock.locked()


def test_an_answer_overtakes_many_downloads_and_a_stalled_one_holds_up_none(complete):
    sent = []

    async def app(scope, receive, send):
        await asyncio.sleep(0)
        await send({"type": "http.response.body", "method": scope["method"]})

    async def note(message):
        sent.append(message["method"])

    async def scene():
        paced = pacing.PacedFiles(app)
        stalled = [paced({"method": "GET"}, None, lambda _: asyncio.Future()) for _ in range(10)]
        stalled = asyncio.gather(*stalled)
        methods = ["GET"] * 100 + ["POST"]
        await asyncio.gather(*(paced({"method": method}, None, note) for method in methods))
        stalled.cancel()

    complete(scene())
    assert len(sent) == 101 and sent.index("POST") <= pacing.PIECES
