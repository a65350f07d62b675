"""Images that arrive in parts, as they do in a browser."""

import gzip
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from nn_core import load_dataset, preset
from nn_core.datasets import mnist
from nn_core.datasets.arriving import arriving_arrays
from nn_core.live import answer
from nn_core.live.protocol.wire import unpack
from nn_core.live.running import scenes
from nn_core.publishing.data import published_data
from nn_core.publishing.in_browser import lone_host


@pytest.fixture(scope="module")
def published():
    return published_data()


class Download:
    def __init__(self, published, folder):
        (self.files, self.listing), self.folder, self.names = published, folder, []

    @property
    def megabytes(self):
        return sum(self.listing[name]["size"] for name in self.names) / 1e6

    def retrying(self, work):
        while True:
            try:
                return work()
            except FileNotFoundError as error:
                self.names.append(name := Path(error.filename).name)
                assert self.names.count(name) == 1
                content = self.files[self.listing[name]["url"]]
                unpacked = gzip.decompress(content) if name.endswith(".bin") else content
                (self.folder / name).write_bytes(unpacked)


@pytest.fixture
def download(published, tmp_path):
    return Download(published, tmp_path)


@pytest.mark.parametrize("name", ["mnist", "fashion"])
def test_the_parts_give_the_whole_files_images_however_they_are_read(download, name):
    data = load_dataset(preset(name))
    arrays = download.retrying(lambda: arriving_arrays(download.folder / f"{name}.npz"))
    readings = [
        lambda x: x[:20].reshape(-1, 28, 28),
        lambda x: x[100:][5:9] / 255,
        lambda x: x[-1],
        lambda x: x[:700].take([3, 699, 3], axis=0),
        lambda x: x[np.array([[9000], [2]])],
        lambda x: x[np.arange(len(x)) % 999 == 0],
        lambda x: x[50:10:-3],
        lambda x: x[len(x) :].astype(np.float32),
        lambda x: x[:5, 400:410],
        np.asarray,
    ]
    for part in ("test", "train"):
        assert np.array_equal(arrays[f"y_{part}"], getattr(data, f"y_{part}"))
        for read in readings:
            got = download.retrying(lambda read=read, x=arrays[f"x_{part}"]: np.asarray(read(x)))
            assert np.array_equal(got, read(getattr(data, f"x_{part}")))


@pytest.mark.parametrize(
    ("link", "count", "megabytes"),
    [
        ("dataset=mnist&hidden=8", 10, 1),
        ("dataset=fashion", 10, 2.5),
        ("dataset=mnist&seed=1", 1, 0.4),
        ("dataset=fashion&train_size=100", 20, 3.5),
        ("dataset=mnist&validation_share=0.1", 8, 2),
        ("dataset=mnist&validation_share=0.2", 5, 3),
    ],
)
def test_a_runs_first_frames_need_little_of_the_download(
    download, complete, monkeypatch, link, count, megabytes
):
    def watch(host):
        held, scores = {}, []
        while len(scores) < count:
            # No more than is needed, or a fast machine would train further in the same time.
            request = {"view": "run", "link": link, "want": count - len(scores), **held}
            header, _ = unpack(download.retrying(lambda r=request: complete(answer(r, host))))
            scores += header["frames"]
            held = {"film": header["film"], "have": scores[-1]["step"]}
        return scores[:count]

    expected = watch(lone_host())
    opened = cache(lambda path: arriving_arrays(download.folder / path.name))
    monkeypatch.setattr(mnist, "_arrays", opened)
    monkeypatch.setattr(scenes, "_built_in", cache(scenes._built_in.__wrapped__))
    assert watch(lone_host()) == expected
    assert 0 < download.megabytes < megabytes


def test_each_training_part_leads_to_the_next_and_the_test_images_to_none(published):
    chain, listing = ["mnist.1.bin"], published[1]
    while following := listing[chain[-1]]["next"]:
        chain.append(following)
    assert chain == [f"mnist.{number}.bin" for number in range(1, 13)]
