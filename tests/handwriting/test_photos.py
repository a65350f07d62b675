import io
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from benchmarks.handwriting import drawn, encoded
from benchmarks.photos import transcript
from benchmarks.staging import SCENES
from benchmarks.touching import share_called_two
from nn_core import load_dataset, preset
from nn_core.cli import main
from nn_core.handwriting.finding import find_digits
from nn_core.handwriting.pictures import decoding_bytes, read_picture
from nn_core.handwriting.shipped import shipped_model
from nn_core.model import save_model
from scripts.touching import enlarged, random_pair
from tests.paths import FIXTURES

PICTURES = FIXTURES / "pictures"
FOUR = [[(220, 130), (160, 280), (330, 280)], [(285, 150), (280, 380)]]
SEVEN = [[(170, 140), (330, 140), (230, 380)]]
ONE = [[(255, 130), (245, 380)]]
SEVENTY_ONE = [[[40, 100], [170, 100], [90, 320]], [[310, 100], [305, 320]]]


@pytest.mark.parametrize("path", sorted(PICTURES.iterdir()), ids=lambda path: path.name)
def test_school_paper_is_read_through(path):
    assert transcript(path.read_bytes()) == path.stem.split("-")[-1].replace("empty", "")


def test_a_sheet_of_squared_paper_is_read_in_order():
    digits = {"4": FOUR, "7": SEVEN, "1": ONE}
    text = "47117447174711774147"
    scene, _ = SCENES["sheet of 20, squared"]
    image = scene([digits[each] for each in text], np.random.default_rng(0))
    assert transcript(encoded(image, "JPEG")) == text


@pytest.mark.parametrize(
    "strokes",
    [
        [[(200, 130), (190, 240), (290, 260), (280, 360), (180, 370)], [(235, 125), (340, 120)]],
        [[(200, 130), (160, 280), (255, 280)], [(290, 150), (285, 380)]],
        [[(250, 130), (250, 340)], [(190, 372), (310, 372)]],
    ],
    ids=["5 with a loose top", "4 in two parts", "1 over a foot"],
)
def test_a_digit_of_several_strokes_stays_one(strokes):
    [[digit]] = find_digits(drawn(strokes, 8))
    assert digit.box == pytest.approx(
        (*np.concatenate(strokes).min(0), *np.concatenate(strokes).max(0)), abs=7
    )


def test_close_neighbours_stay_apart():
    strokes = [[(x, y), (x, y + 150)] for x in (200, 240) for y in (50, 250)]
    assert [len(row) for row in find_digits(drawn(strokes, 8))] == [2, 2]


def test_the_pad_explains_the_digit_that_is_picked(ask):
    for link, winner in {"": 7, "pick=2": 1, "pick=3": 7}.items():
        header, _ = ask(view="pad", link=link, strokes=SEVENTY_ONE)
        assert [(each["answer"], each["doubt"]) for each in header["found"]] == [(7, ""), (1, "")]
        assert header["readings"][-1]["answer"]["winner"] == winner


@pytest.mark.parametrize(
    ("strokes", "doubt"),
    [
        ([[[200, 200]]], "blot"),
        ([[[50, 200], [350, 210]]], "too wide"),
        ([[[50 + 300 * (n % 2), 50 + 25 * n] for n in range(13)]], "too many strokes"),
        ([[[60, 100], [190, 100], [110, 320]], [[190, 100], [320, 100], [240, 320]]], "two digits"),
    ],
)
def test_what_is_no_digit_is_called_unclear(ask, strokes, doubt):
    [found] = ask(view="pad", strokes=strokes)[0]["found"]
    assert doubt in found["doubt"]


def test_a_ten_whose_digits_touch_is_not_read_as_zero(tmp_path, capsys):
    model = str(tmp_path / "model.npz")
    save_model(shipped_model("mnist-best"), model)
    assert main(["predict", model, str(PICTURES.parent / "touching-10.png")]) == 0
    assert "unclear: it looks like two digits" in capsys.readouterr().out


def test_touching_digits_are_told_from_single_ones():
    digits, random = load_dataset(preset("mnist")).x_train[-100:], np.random.default_rng(0)
    assert share_called_two(random_pair(digits, random) for _ in range(100)) > 0.9
    assert share_called_two(map(enlarged, digits)) < 0.03


def test_a_crop_is_searched_by_itself(ask, host):
    digest = host.uploads.add("me", "picture", "71.png", encoded(drawn(SEVENTY_ONE)))

    def look(crop):
        return ask(view="pad", link=f"picture={digest}&crop={crop}", token="me")[0]

    for crop in ("500:0:1000:1000", "1000:1000:500:0"):
        assert [each["answer"] for each in look(crop)["found"]] == [1]
    for crop in ("0:800:1000:1000", "1000:1000:1000:1000"):
        assert "blank" in look(crop)["problem"]
    assert len(look("all")["found"]) == 2


def test_predict_boxes_each_digit_in_the_pixels_of_a_large_photograph(tmp_path, capsys):
    model, photo = str(tmp_path / "model.npz"), tmp_path / "71.jpg"
    save_model(shipped_model("mnist-best"), model)
    drawn(SEVENTY_ONE, 6).resize((7000, 7000), Image.Resampling.NEAREST).save(photo)
    assert decoding_bytes(io.BytesIO(photo.read_bytes())) < 20e6
    assert main(["predict", model, str(photo), "--json"]) == 0
    seven, one = json.loads(capsys.readouterr().out)
    assert (seven["label"], one["label"], one["file"], one["unclear"]) == (
        "7",
        "1",
        str(photo),
        None,
    )
    assert seven["box"] == pytest.approx(np.array([37, 97, 173, 323]) * 14, abs=30)


def test_a_heic_that_is_cut_short_says_so():
    with pytest.raises(ValueError, match=r"damaged|not a picture"):
        read_picture(io.BytesIO((PICTURES / "sideways-7.heic").read_bytes()[:-100]))


def test_without_the_heic_extra_a_heic_names_it_and_other_pictures_are_read(tmp_path):
    save_model(shipped_model("mnist"), tmp_path / "model.npz")
    program = "import sys; sys.modules['pillow_heif'] = None; import nn_core.cli as c; c.main()"
    files = [tmp_path / "model.npz", PICTURES / "sideways-7.heic", PICTURES / "margin-0.jpg"]
    command = [sys.executable, "-c", program, "predict", *files]
    result = subprocess.run(command, capture_output=True, text=True, cwd=PICTURES.parents[2])
    [complaint] = result.stderr.splitlines()
    assert "sideways-7.heic" in complaint
    assert complaint.endswith("pip install pillow-heif")
    assert "margin-0.jpg: 0" in result.stdout
