"""Folders and zips are read as people have them."""

import io
import zipfile

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

from nn_core import Refusal
from nn_core.albums import reading
from nn_core.albums.album import UNSPLIT
from nn_core.albums.folders import sort_folders
from nn_core.albums.reading import read_album, shrunk
from nn_core.datasets.splitting import TEST, TRAINING, VALIDATION
from tests.albums.made import CLASSES, files_of, photo, saved, written


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def apart(one, other):
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize("write", [written, zipped])
def test_clutter_and_an_outer_folder_change_nothing(tmp_path, write):
    clean, _ = read_album(written(tmp_path / "clean", files_of(3)))
    files = {f"My signs/all/{name[:-3]}PNG": content for name, content in files_of(3).items()}
    clutter = ["My signs/.DS_Store", "__MACOSX/My signs/all/box/._000.PNG", "My signs/read me.txt"]
    clutter += ["My signs/all/box/._001.PNG", "My signs/all/.ipynb_checkpoints/a.png"]
    album, notes = read_album(write(tmp_path / "messy", files | dict.fromkeys(clutter, b"\0")))
    assert (album.classes, notes) == (CLASSES, [])
    assert np.array_equal(album.pixels, clean.pixels)
    assert np.array_equal(album.labels, clean.labels)


def test_damaged_and_loose_files_are_named_and_skipped(tmp_path):
    odd = {"box/cut.jpg": saved(photo("box"), "JPEG")[:700], "ring/text.png": b"hello"}
    album, notes = read_album(written(tmp_path, files_of(2) | odd | {"cover.png": b""}))
    assert len(album.labels) == 6
    assert "cover.png" in notes[0]
    assert notes[1] == "Skipped box/cut.jpg: this picture is damaged or cut short."
    assert notes[2].startswith("Skipped ring/text.png: this file is not a picture")


@pytest.mark.parametrize(
    ("folders", "places"),
    [
        (["a/Train/x", "a/test/x", "a/val/x"], [("x", TRAINING), ("x", TEST), ("x", VALIDATION)]),
        (["train/x", "train/y", "test"], [("x", UNSPLIT), ("y", UNSPLIT), None]),
        (["train/x", "train/y", "predict"], [("x", UNSPLIT), ("y", UNSPLIT), None]),
        (
            ["seg_train/seg_train/x", "seg_test/seg_test/x", "seg_pred/seg_pred"],
            [("x", TRAINING), ("x", TEST), None],
        ),
        (["Training Data/train", "Testing Data/train"], [("train", TRAINING), ("train", TEST)]),
        (["train/train", "test/train"], [("train", TRAINING), ("train", TEST)]),
        (["r/x", "r-test-set/x", "r-test-set/y"], [("x", TRAINING), ("x", TEST), ("y", TEST)]),
        (["x/train", "x/test", "y/train"], [("x", TRAINING), ("x", TEST), ("y", TRAINING)]),
        (
            ["test tube", "valley/a", "valley/b"],
            [("test tube", UNSPLIT), *[("valley", UNSPLIT)] * 2],
        ),
        (["train/x", "val/x"], [("x", TRAINING), ("x", TEST)]),
        (["train/x", "train/y"], [("x", UNSPLIT), ("y", UNSPLIT)]),
        (["car", "train", "train/steam"], [("car", UNSPLIT), *[("train", UNSPLIT)] * 2]),
        (["", "all", "all/x", "all/y/monday"], [None, None, ("x", UNSPLIT), ("y", UNSPLIT)]),
    ],
)
def test_a_folders_path_gives_its_class_and_part(folders, places):
    assert [sort_folders(folders).get(folder) for folder in folders] == places


def test_a_class_of_several_folders_is_pointed_out_and_any_name_is_text(tmp_path):
    for name in ("data/x/1.png", "data/y/1.png", "caf\udce9/1.png"):
        (tmp_path / name).parent.mkdir(parents=True)
        Image.new("L", (9, 9)).save(tmp_path / name)
    album, notes = read_album(tmp_path)
    assert album.classes == ("caf?", "data")
    assert notes == ["The class data is made of 2 folders: data/x, data/y."]


def test_any_format_size_and_turn_gives_nearly_the_same_picture():
    image, exif = photo("wedge", size=(800, 600)), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    deep = Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257)
    grey = shrunk(image.convert("L"))
    files = [
        *(saved(image, form) for form in ("JPEG", "BMP", "WEBP", "GIF", "TIFF")),
        saved(image.convert("CMYK"), "JPEG"),
        saved(image.resize((200, 150))),
        saved(image.rotate(90, expand=True), "JPEG", exif=exif),
    ]
    for content in files:
        assert apart(reading.read_small(io.BytesIO(content)), shrunk(image.copy())) < 3
    assert np.corrcoef(shrunk(deep).ravel(), grey.ravel())[0, 1] > 0.999


def test_a_drawing_is_trimmed_wherever_it_is_and_whatever_is_behind_it():
    def drawn(paper, ink, left, side):
        image = Image.new("RGBA", (280, 200), paper)
        ImageDraw.Draw(image).ellipse((left, 20, left + side, 20 + side), None, ink, side // 10)
        return shrunk(image)

    usual = drawn("white", "black", 10, 150)
    assert apart(drawn((0, 0, 0, 0), "black", 190, 80), usual) < 12
    assert apart(255 - drawn((0, 0, 0, 0), "white", 10, 150), usual) < 1
    assert np.array_equal(shrunk(Image.fromarray(usual.transpose(1, 2, 0))), usual)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MOST_ENTRIES", "too many files"), ("UNPACKED_BYTES", "GB unpacked"), ("", "limit is 5,000")],
)
def test_limits_are_checked_before_any_picture_is_opened(tmp_path, monkeypatch, limit, cause):
    if limit:
        monkeypatch.setattr(reading, limit, 5)
    monkeypatch.setattr(reading, "_read", pytest.fail)
    files = {f"{number % 2}/{number}.png": b"x" for number in range(9 if limit else 5001)}
    with pytest.raises(Refusal, match=cause):
        read_album(zipped(tmp_path / "many.zip", files))


def test_a_picture_with_too_many_pixels_is_skipped(tmp_path):
    huge = {"box/huge.png": saved(Image.new("1", (9000, 9000)))}
    _, notes = read_album(written(tmp_path, files_of(1) | huge))
    assert notes == ["Skipped box/huge.png: this picture is too large: the limit is 65 megapixels."]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": b""}, "has no pictures"),
        ({"a.png": b"", "b.png": b""}, "no folders of pictures"),
        ({"box/a.png": b""}, "2 to 10 classes, and these have 1: box"),
        ({f"{number}/a.png": b"" for number in range(11)}, "these have 11"),
        (files_of(1) | {"ring/000.png": b""}, "no picture of ring could be read"),
    ],
)
def test_a_folder_that_cannot_be_learned_from_is_refused(tmp_path, files, cause):
    with pytest.raises(Refusal, match=cause):
        read_album(written(tmp_path, files))
