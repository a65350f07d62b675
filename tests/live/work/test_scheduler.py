"""Work is fair, shared, and stops when nobody waits. Uploads are private, bounded and freed."""

import asyncio
import gc
import itertools
import os
import random
import threading
import time
import weakref

import psutil
import pytest

from benchmarks.tables import made_up
from nn_core.live import Host, answer
from nn_core.live.address.place import read_place
from nn_core.live.protocol.wire import unpack
from nn_core.live.running import own_table
from nn_core.live.work.scheduler import BULK, ERRANDS, NOW, PLAYBACK, SLICES, Scheduler
from nn_core.live.work.uploads import AWAY_SECONDS, IN_USE_SECONDS, Gone, Upload, Uploads
from nn_core.live.work.workers import Thread, server_scheduler

TABLE = ("a,b,kind\n" + "".join(f"{n % 7},{n % 5},{'xy'[n % 2]}\n" for n in range(40))).encode()


def noise(size):
    return random.Random(size).randbytes(size)


def given(uploads, token, content):
    return uploads.get(token, uploads.add(token, "table", "t.csv", content), "table")[0]


async def queued(*works):
    tasks = [asyncio.ensure_future(work) for work in works]
    for _ in range(5):
        await asyncio.sleep(0)
    return tasks


def test_what_falls_due_first_goes_first_and_what_is_cancelled_never_goes(complete):
    async def scene():
        scheduler, gate, order = Scheduler({SLICES: [Thread()]}), threading.Event(), []
        kinds = {"bulk": BULK, "gone": NOW, "playback": PLAYBACK, "first": NOW, "second": NOW}
        tasks = await queued(
            scheduler.run(gate.wait),
            *(scheduler.run(order.append, name, patience=10 * kinds[name]) for name in kinds),
        )
        tasks[2].cancel()
        gate.set()
        await asyncio.wait(tasks)
        return order

    assert complete(scene()) == ["first", "second", "playback", "bulk"]


def test_a_preview_is_dropped_while_other_work_waits(complete):
    async def scene():
        host, gate = Host(Scheduler({SLICES: [Thread()]})), threading.Event()
        tasks = await queued(host.scheduler.run(gate.wait), host.scheduler.run(int))
        reply = await answer({"view": "preview"}, host)
        gate.set()
        await asyncio.wait(tasks)
        return unpack(reply)[0]

    assert complete(scene())["dropped"]


def test_processes_share_the_work_survive_a_death_and_stop_with_the_last_waiter(complete, tmp_path):
    async def scene():
        scheduler, processes = server_scheduler(2)
        host, mark = Host(scheduler), str(tmp_path / "died")
        try:
            ids = await asyncio.gather(scheduler.run(os.getpid), scheduler.run(os.getpid))
            assert len({*ids, os.getpid()}) == 3
            once = f"import os\nif not os.path.exists({mark!r}): os.mkdir({mark!r}); os._exit(9)"
            await scheduler.run(exec, once, {})
            assert os.path.exists(mark)
            with pytest.raises(
                RuntimeError, match="3 workers died in turn, the last with status 1"
            ):
                await scheduler.run(os._exit, 1)
            with pytest.raises(ValueError, match="invalid literal"):
                await scheduler.run(int, "x")

            errands = await scheduler.run(os.getpid, lane=ERRANDS)
            works = [host.once(("long",), time.sleep, 600, lane=ERRANDS) for _ in range(2)]
            first, second = await queued(*works)
            first.cancel()
            await queued()
            assert psutil.pid_exists(errands)
            second.cancel()
            assert await scheduler.run(os.getpid, lane=ERRANDS) != errands
            assert not psutil.pid_exists(errands)
        finally:
            for process in processes:
                process.stop()

    complete(scene())


@pytest.mark.skipif(os.name != "posix", reason="sessions and process groups are POSIX's")
def test_a_worker_shares_the_servers_session_but_not_the_signals_of_its_terminal(complete):
    async def scene():
        scheduler, (worker, _) = server_scheduler(1)
        try:
            return [await scheduler.run(function, 0) for function in (os.getsid, os.getpgid)]
        finally:
            worker.stop()

    session, group = complete(scene())
    assert session == os.getsid(0) and group != os.getpgid(0)


def test_an_upload_outlasts_ten_minutes_offline_and_is_then_freed_with_its_runs(ask, host):
    now = [0]
    host.uploads._clock = lambda: now[0]
    digest = host.uploads.add("mine", "table", "t.csv", TABLE)
    link = f"dataset=table&table={digest}&steps=5"
    assert ask(view="run", link=link, token="mine")[0]["scene"]["classes"] == ["x", "y"]
    assert ask(view="run", link=link, token="another")[0]["gone"]
    (made,) = host.uploads.get("mine", digest, "table")[0].made.values()
    data = weakref.ref(made.result.scenery.data)
    del made

    now[0] += 11 * 60  # the last heartbeat may have been a minute before the connection dropped
    host.uploads.free()
    assert ask(view="keep", token="mine")[0]["files"] == [digest]
    now[0] += 13 * 60
    host.uploads.free()
    gc.collect()
    assert (data(), len(host.cache), host.watched.size, host.uploads.held) == (None, 0, 0, 0)
    assert ask(view="run", link=link, token="mine")[0]["gone"]


def test_uploads_share_one_budget_and_one_copy_of_a_file():
    uploads, file = Uploads(budget_mb=1), noise(600_000)
    digests = {uploads.add(f"student {n}", "table", "t.csv", file) for n in range(30)}
    assert (len(digests), uploads.held) == (1, pytest.approx(600_000, rel=0.01))
    with pytest.raises(ValueError, match=r"busy.*--upload-memory"):
        uploads.add("late", "table", "t.csv", noise(500_000))


def test_bytes_that_a_program_sets_aside_are_kept_from_uploads_until_it_is_done():
    uploads = Uploads(budget_mb=1)
    with pytest.raises(ValueError, match="needs about 2 MB"), uploads.working(2_000_000):
        pass
    with uploads.working(600_000), pytest.raises(ValueError, match="busy"):
        given(uploads, "mine", noise(500_000))
    assert given(uploads, "mine", noise(500_000)).length == 500_000


def test_a_refused_file_is_freed_at_once_and_its_visitor_goes_on_being_told_why():
    uploads = Uploads(budget_mb=1)
    upload = given(uploads, "mine", noise(400_000))
    for _ in range(2):
        with pytest.raises(ValueError, match="needs about 2 MB"):
            uploads.make_room(upload, 1_600_000)
        assert uploads.held == 0
    assert uploads.make_room(given(uploads, "mine", noise(400_000)), 500_000)


def test_a_table_that_has_opened_keeps_the_room_to_open_again():
    uploads = Uploads(budget_mb=1)
    mine = given(uploads, "mine", noise(100_000))
    assert uploads.make_room(mine, 700_000)
    given(uploads, "another", noise(150_000))
    with pytest.raises(ValueError, match="busy"):
        given(uploads, "late", noise(90_000))
    assert uploads.make_room(mine, 700_000)


def test_files_that_were_replaced_or_left_make_way_but_only_if_that_is_enough():
    now = [0]
    uploads = Uploads(budget_mb=1, clock=lambda: now[0])
    mine = []
    for size in (70_000, 70_001, 70_002):
        mine.append(given(uploads, "mine", noise(size)))
        assert uploads.make_room(mine[-1], 850_000)
    assert list(uploads.keep("mine")) == [("table", each.digest) for each in mine[1:]]
    with pytest.raises(ValueError, match="busy"):
        given(uploads, "late", noise(200_000))
    assert len(uploads.keep("mine")) == 2

    uploads.get("mine", mine[1].digest, "table")  # they went back to it
    given(uploads, "small", noise(50_000))
    assert list(uploads.keep("mine")) == [("table", mine[1].digest)]
    now[0] += AWAY_SECONDS
    given(uploads, "late", noise(200_000))
    with pytest.raises(Gone):
        uploads.get("mine", mine[1].digest, "table")


def test_a_table_waits_for_those_in_use_and_not_for_idle_ones_or_its_own():
    now = [0]
    uploads = Uploads(budget_mb=1, clock=lambda: now[0])
    first, second = (given(uploads, name, TABLE + name.encode()) for name in "ab")
    uploads.remember(first, "reading", noise(600_000))
    assert not uploads.make_room(second, 500_000) and first.made
    now[0] += IN_USE_SECONDS + 1
    assert uploads.make_room(second, 500_000) and not first.made
    uploads.remember(second, "reading", noise(600_000))
    assert uploads.make_room(second, 500_000) and not second.made


def test_thirty_tables_all_open_and_change_their_target(host, complete, monkeypatch):
    """At a thousandth of the size: tables of 5 kB in 300 kB, with 130 kB for the reading."""
    monkeypatch.setattr(own_table, "_LIBRARY_BYTES", 130_000)
    monkeypatch.setattr("nn_core.live.work.host.REPLY_SECONDS", 0)
    host.uploads = Uploads(0.3, clock=itertools.count(step=0.5).__next__)

    async def student(token):
        digest = host.uploads.add(token, "table", "t.csv", made_up("csv", 83, 10) + b"\n" * token)
        for target in ("label", "town", "label"):
            recipe = read_place(f"dataset=table&table={digest}&target={target}").recipe
            assert (await own_table.read(host, token, recipe)).scenery.data.target_name == target
            assert host.uploads.held < host.uploads.budget

    async def everyone():
        await asyncio.gather(*map(student, range(30)))

    complete(everyone())


def test_a_visitors_oldest_file_makes_way():
    uploads = Uploads()
    first, *rest = [uploads.add("mine", "picture", "p.png", bytes(size)) for size in range(1, 8)]
    assert [uploads.get("mine", each, "picture")[0].length for each in rest] == [*range(2, 8)]
    with pytest.raises(Gone):
        uploads.get("mine", first, "picture")


def test_an_upload_is_made_from_a_digest_and_its_plain_content():
    upload = Upload("digest", TABLE, made={"rows": (40, 100)})
    assert (upload.digest, upload.content) == ("digest", TABLE)
    assert Uploads().recall(upload, "rows") == 40
    upload.content = b"other"
    assert (upload.content, upload.length) == (b"other", 5)


def test_a_table_given_as_a_model_is_still_a_table():
    uploads = Uploads()
    digest = uploads.add("mine", "table", "t.csv", TABLE)
    uploads.drop("mine", uploads.add("mine", "model", "t.csv", TABLE), "model")
    assert uploads.get("mine", digest, "table")[0].content == TABLE


def test_choices_made_for_another_file_are_named_and_left_out(host, complete):
    digest = host.uploads.add("mine", "table", "t.csv", TABLE)
    place = read_place(f"dataset=table&table={digest}&target=species&column=A&column=bill")
    reading = complete(own_table.read(host, "mine", place.recipe))
    assert (reading.target, reading.features) == ("kind", ["a"])
    assert reading.lacking == ["species", "bill"]
