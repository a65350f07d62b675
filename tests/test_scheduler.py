"""Work is fair, shared, and stops when nobody waits. Uploads are private, bounded and freed."""

import asyncio
import gc
import os
import threading
import time
import weakref

import psutil
import pytest

from nn_core.live import Host, answer, own_table
from nn_core.live.place import read_place
from nn_core.live.scheduler import BULK, ERRANDS, NOW, PLAYBACK, SLICES, Scheduler
from nn_core.live.uploads import Gone, Uploads
from nn_core.live.wire import unpack
from nn_core.live.workers import Thread, server_scheduler

TABLE = ("a,b,kind\n" + "".join(f"{n % 7},{n % 5},{'xy'[n % 2]}\n" for n in range(40))).encode()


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


def test_processes_share_the_work_survive_a_death_and_stop_with_the_last_waiter(complete):
    async def scene():
        scheduler, processes = server_scheduler(2)
        host = Host(scheduler)
        try:
            ids = await asyncio.gather(scheduler.run(os.getpid), scheduler.run(os.getpid))
            assert len({*ids, os.getpid()}) == 3
            with pytest.raises(MemoryError):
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


def test_an_upload_outlasts_ten_minutes_offline_and_is_then_freed_with_its_runs(ask, host):
    now = [0]
    host.uploads._clock = lambda: now[0]
    digest = host.uploads.add("mine", "table", "t.csv", TABLE)
    link = f"dataset=table&table={digest}&steps=5"
    assert ask(view="run", link=link, token="mine")[0]["scene"]["classes"] == ["x", "y"]
    assert ask(view="run", link=link, token="another")[0]["gone"]
    ((reading, _),) = host.uploads.get("mine", digest, "table")[0].made.values()
    data = weakref.ref(reading.scenery.data)
    del reading

    now[0] += 11 * 60  # the last heartbeat may have been a minute before the connection dropped
    host.uploads.free()
    assert ask(view="keep", token="mine")[0]["files"] == [digest]
    now[0] += 13 * 60
    host.uploads.free()
    gc.collect()
    assert (data(), len(host.cache), host.uploads.held) == (None, 0, 0)
    assert ask(view="run", link=link, token="mine")[0]["gone"]


def test_uploads_share_one_budget_and_one_copy_of_a_file():
    uploads = Uploads(budget_mb=1)
    digests = {uploads.add(f"student {n}", "table", "t.csv", bytes(600_000)) for n in range(30)}
    assert (len(digests), uploads.held) == (1, 600_000)
    with pytest.raises(ValueError, match=r"busy.*--upload-memory"):
        uploads.add("late", "table", "t.csv", bytes(500_000))
    with pytest.raises(ValueError, match="needs about 2 MB"), uploads.working(2_000_000):
        pass


def test_a_visitors_oldest_file_makes_way():
    uploads = Uploads()
    first, *_ = [uploads.add("mine", "picture", "p.png", bytes(size)) for size in range(1, 8)]
    assert uploads.held == sum(range(2, 8))
    with pytest.raises(Gone):
        uploads.get("mine", first, "picture")


def test_a_table_given_as_a_model_is_still_a_table():
    uploads = Uploads()
    digest = uploads.add("mine", "table", "t.csv", TABLE)
    uploads.drop("mine", uploads.add("mine", "model", "t.csv", TABLE), "model")
    assert uploads.get("mine", digest, "table")[0].content == TABLE


def test_earlier_readings_of_a_file_make_way_for_the_next():
    uploads = Uploads(budget_mb=1)
    upload, _ = uploads.get("mine", uploads.add("mine", "table", "t.csv", TABLE), "table")
    upload.made.update(first=(None, 400_000), second=(None, 400_000))
    uploads.check(500_000, upload)
    assert list(upload.made) == ["second"]


def test_choices_made_for_another_file_are_named_and_left_out(host, complete):
    digest = host.uploads.add("mine", "table", "t.csv", TABLE)
    place = read_place(f"dataset=table&table={digest}&target=species&column=A&column=bill")
    reading = complete(own_table.read(host, "mine", place.recipe))
    assert (reading.target, reading.features) == ("kind", ["a"])
    assert reading.lacking == ["species", "bill"]
