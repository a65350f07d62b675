"""Sweeps and pins, without a browser."""

import asyncio
import csv
import io
from urllib.parse import parse_qs, parse_qsl, quote

import numpy as np
import pytest

from nn_core import fit
from nn_core.config import DATASETS, links
from nn_core.live import answer
from nn_core.live.protocol.wire import unpack
from nn_core.live.views.compare import sweep as grid

ROWS = np.random.default_rng(0).normal(size=(60, 5)).round(2)
TABLE = "a,b,c,d,e,kind\n" + "".join(
    f"{','.join(map(str, row))},{'yes' if row[0] + row[3] > 0 else 'no'}\n" for row in ROWS
)


def pinning(*runs):
    return "&".join(f"pin={quote(run)}" for run in runs)


def config_of(link):
    return links.read(dict(parse_qsl(link.lstrip("?"))))[0]


@pytest.fixture
def finish(ask):
    """Ask as the browser does, until the work is done or cannot be."""

    def finish(view, link, **parts):
        first = {}
        while True:
            header, arrays = ask(view=view, link=link, token="me", **parts)
            first = first or header
            parts["sheet"] = header.get("sheet")
            if any(header.get(end) for end in ("done", "file", "problem", "consent")):
                return first | header, arrays

    return finish


@pytest.fixture
def rows(finish):
    def rows(view, link):
        text = finish(f"{view}-file", link, kind="csv")[1]["file"].tobytes().decode()
        return list(csv.DictReader(io.StringIO(text)))

    return rows


@pytest.fixture
def table(host):
    digest = host.uploads.add("me", "table", "=mine.csv", TABLE.encode())
    return f"dataset=table&steps=20&table={digest}"


def test_a_cell_is_the_run_that_it_opens(finish, rows):
    link = (
        "dataset=spiral&steps=60&off=1:1&changes=9:1:0&sweep=hidden=0,3&sweep=learning_rate=.1,1e9"
    )
    header, _ = finish("sweep", link)
    runs = [fit(config_of(each)) for each in header["layout"]["links"]]
    assert [cell["outcome"] for cell in header["cells"]] == [run.outcome for run in runs]
    assert runs[3].outcome == "diverged" and header["cells"][3]["score"] is None
    saved = rows("sweep", link)
    assert [(row["data"], config_of(row["link"])) for row in saved] == [
        ("Spiral", run.config) for run in runs
    ]
    assert float(saved[2]["train_loss"]) == pytest.approx(runs[2].final.train_loss, rel=1e-5)


def test_a_sweep_says_what_it_ignores_and_which_seed_a_cell_opens(finish):
    link = "steps=20&sweep=hidden=3&repeats=3"
    header, _ = finish("sweep", f"{link}&hand=0:1:1:1:2&changes=9:1:0")
    assert header["ignores"] == (
        "The sweep ignores 1 weight set by hand and the mid-run change of the learning rate."
    )
    (cell,), opened = header["cells"], fit(config_of(header["layout"]["links"][0]))
    assert cell["outcome"].startswith("mean ")
    assert f"first of the cell’s 3 random seeds, and it scores {opened.outcome}" in cell["opens"]
    header, _ = finish("sweep", "steps=20&sweep=hidden=3")
    assert header["ignores"] == header["cells"][0]["opens"] == ""


@pytest.mark.parametrize("dataset", DATASETS)
def test_every_data_set_can_be_compared(finish, dataset):
    for view in ("sweep", "pins"):
        header, arrays = finish(view, f"dataset={dataset}&steps=2&sweep=seed=0,1")
        if dataset in ("painted", "table", "pictures"):
            assert "on the Train page" in (header.get("problem") or header["runs"][0]["notes"][0])
        else:
            assert header["title"].startswith(DATASETS[dataset])
            assert arrays.keys() & {"0.weights", "0.tiles"}


@pytest.mark.parametrize("sweep", ["colour=1", "hidden=999", "seed=" + "1," * 50, "l2=", "hidden"])
def test_a_bad_sweep_is_explained(finish, sweep):
    assert finish("sweep", f"sweep={sweep}")[0]["problem"].startswith("No sweep was started: ")


def test_a_class_shares_one_sweep(host, complete, monkeypatch):
    begun, train = [], grid._train

    def spy(configs, own, state):
        begun.extend([configs[0].hidden] * (state is None))
        return train(configs, own, state)

    async def student():
        request = {
            "view": "sweep",
            "link": "steps=200&sweep=hidden=1,2,3&sweep=seed=0,1",
            "have": [],
        }
        while True:
            header, _ = unpack(await answer(request, host))
            request["sheet"] = header["sheet"]
            request["have"] += [cell["index"] for cell in header["cells"]]
            if header["done"]:
                return sorted(request["have"])

    async def everyone():
        return await asyncio.gather(*(student() for _ in range(10)))

    monkeypatch.setattr(grid, "_train", spy)
    assert complete(everyone()) == [list(range(6))] * 10
    assert sorted(begun) == [(1,), (2,), (3,)]


def test_a_cancelled_sweep_is_its_listed_cells_even_after_a_restart(host, finish, rows):
    link = "steps=20&sweep=hidden=1,2,3&sweep=seed=0,1"
    stopped = f"&stopped={finish('sweep', link)[0]['grid']},2,3"
    host.cache.clear()
    assert [cell["index"] for cell in finish("sweep", link + stopped)[0]["cells"]] == [2, 3]
    assert [row["hidden"] for row in rows("sweep", link + stopped)] == ["2", "2"]
    assert len(rows("sweep", f"l2=0.1&{link}{stopped}")) == 6  # another grid is not stopped


def test_long_work_waits_for_consent(ask, finish):
    long = "hidden=64,64,64,64&batch_size=1000&steps=100000"
    for view in ("sweep", "sweep-file", "pins", "pins-file"):
        header, _ = finish(view, f"{long}&sweep=seed=0,1")
        assert header["consent"] and header["seconds"] > 60
    header, _ = ask(view="pins", link=long, agreed=True)
    assert "consent" not in header and header["share"] > 0


def test_images_show_what_was_learned_and_keep_no_network(host, finish):
    link = "dataset=mnist&steps=5&sweep=hidden=256"
    learned, raw = (finish("sweep", link + look)[1] for look in ("", "&weights=raw"))
    corners = [arrays["0.tiles"][:, 0] for arrays in (learned, raw)]  # never inked
    assert not corners[0].any() and corners[1].any()
    assert host.cache.currsize < 100_000
    figure = finish("sweep-file", link, kind="svg")[1]["file"].tobytes().decode()
    assert "MNIST" in figure and "minus" in figure


def test_a_tables_sweep_follows_its_columns_and_names_them(finish, rows, table):
    wide, narrow = (f"{table}&sweep=seed=0,1{more}" for more in ("", "&column=a&column=d"))
    assert finish("sweep", wide)[0]["grid"] != finish("sweep", narrow)[0]["grid"]
    row = rows("sweep", narrow)[0]
    assert (row["data"], row["target"], row["features"]) == ("'=mine.csv", "kind", "a; d")
    assert (
        b"mine.csv: kind from a, d" in finish("sweep-file", narrow, kind="svg")[1]["file"].tobytes()
    )


def test_cards_differ_whenever_recipes_do(finish, table):
    columns = "".join(f"&column={name}" for name in "abc")
    for runs in (
        [table, f"{table}&column=a&column=b"],
        [table, f"{table}&target=kind"],
        [f"{table}{columns}&column=d", f"{table}{columns}&column=e"],
        ["steps=5&added=0:0:1", "steps=5&added=1:0:1"],
        ["steps=5&changes=2:0.1:0", "steps=5&changes=2:0.10000001:0"],
    ):
        first, second = finish("pins", f"{runs[0]}&{pinning(*runs)}")[0]["runs"]
        assert first["lines"] != second["lines"]
        assert parse_qs(runs[1]).items() <= parse_qs(second["link"]).items()


def test_each_pin_has_its_own_outcome_and_spoils_no_other(finish, rows):
    runs = ["steps=80&hidden=2&off=1:1,1:2", "dataset=table&table=gone", "learning_rate=1e6"]
    link = f"steps=80&hidden=2&{pinning(*runs, 'hidden=2&steps=80')}"
    off, gone, diverged, whole = finish("pins", link)[0]["runs"]
    assert off["outcome"] == fit(config_of(runs[0])).outcome != whole["outcome"]
    assert "does not have this table" in gone["notes"][0] and "scene" not in gone
    assert diverged["outcome"] == "diverged"
    assert [row["run"] for row in rows("pins", link)] == ["A", "C", "D"]
    figure = finish("pins-file", link, kind="svg")[1]["file"].tobytes().decode()
    assert "Moons" in figure and "mathdefault" not in figure
