import io
import json
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFile
from scipy import ndimage

from benchmarks.handwriting import FORMS, drawn, encoded, photographed, read
from nn_core import fit, load_dataset, preset
from nn_core.cli import main
from nn_core.datasets.distortion import distort
from nn_core.datasets.flourishes import add_flourishes
from nn_core.handwriting.answers import mark, read_digit
from nn_core.handwriting.normalising import disturb, prepare
from nn_core.handwriting.pictures import decoding_bytes, read_picture
from nn_core.handwriting.shipped import FILES, shipped_model
from nn_core.model import Model, save_model

FOUR = [[(220, 130), (160, 280), (330, 280)], [(285, 150), (280, 380)]]
SEVEN = [[(170, 140), (330, 140), (230, 380)]]
ONE = [[(255, 130), (245, 380)]]


@pytest.fixture(scope="module")
def mnist():
    return load_dataset(preset("mnist"))


def pixels_of(content):
    return prepare(read_picture(io.BytesIO(content))).pixels


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_picture_is_read(form):
    random, model = np.random.default_rng(0), shipped_model("mnist-best")
    assert [read(model, FORMS[form](strokes, random)) for strokes in (FOUR, ONE)] == [4, 1]


def test_any_pen_gives_much_the_same_centred_digit():
    thin, thick = (prepare(drawn(SEVEN, width)).pixels for width in (3, 45))
    for pixels in (thin, thick):
        assert ndimage.center_of_mass(pixels) == pytest.approx((14, 14), abs=0.2)
        assert np.ptp(np.nonzero(pixels > 60)[0]) + 1 in (20, 21)
    assert int(thin.sum()) == pytest.approx(int(thick.sum()), rel=0.15)


def test_each_step_can_be_left_out():
    picture = drawn(np.array(SEVEN) * 0.5, 3)  # small, fine, and towards the top left
    whole = prepare(picture).pixels
    assert prepare(picture, even=False).pixels.sum() < whole.sum() / 2
    assert np.ptp(np.nonzero(prepare(picture, resize=False).pixels)[0]) < 10
    assert max(ndimage.center_of_mass(prepare(picture, centre=False).pixels)) < 11


def test_shift_turn_and_invert():
    pixels = prepare(drawn(SEVEN)).pixels
    assert np.array_equal(disturb(pixels), pixels)
    assert np.array_equal(disturb(pixels, right=2, down=-1), np.roll(pixels, (-1, 2), (0, 1)))
    assert np.array_equal(disturb(pixels, turn=90)[1:, 1:], np.rot90(pixels[1:, 1:], -1))
    assert np.array_equal(disturb(pixels, invert=True), 255 - pixels)


def test_specks_are_not_part_of_the_digit():
    picture = drawn(SEVEN)
    ImageDraw.Draw(picture).circle((30, 470), 6, fill=0)
    assert np.array_equal(prepare(picture).pixels, prepare(drawn(SEVEN)).pixels)


def test_a_digit_on_a_card_with_transparent_margins():
    picture = Image.new("RGBA", (900, 900))
    picture.paste(drawn(SEVEN), (200, 200))
    assert read(shipped_model("mnist-best"), encoded(picture)) == 7


def test_mnist_digits_survive_being_prepared_again(mnist):
    model, digits = shipped_model("mnist-best"), mnist.x_train[:100].reshape(-1, 28, 28)
    answers = [read(model, encoded(Image.fromarray(digit))) for digit in digits]
    assert np.mean(answers == mnist.y_train[:100]) > 0.96


@pytest.mark.parametrize(
    "picture",
    [
        Image.new("L", (300, 200), 255),
        Image.new("RGB", (28, 28)),
        Image.new("RGBA", (100, 100)),
        Image.new("I;16", (50, 50), 40_000),
        Image.new("L", (1, 1)),
        Image.new("L", (9000, 3), 200),
        photographed(Image.new("L", (800, 600), 255), np.random.default_rng(0), shadow=True),
    ],
)
def test_a_blank_picture_says_so(picture):
    with pytest.raises(ValueError, match="blank"):
        pixels_of(encoded(picture))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a picture"),
        (b"seven", "not a picture"),
        (encoded(drawn(SEVEN), "GIF"), "not a picture"),
        (encoded(drawn(SEVEN))[:400], "damaged"),
    ],
    ids=["empty", "text", "GIF", "cut short"],
)
def test_a_file_that_is_no_picture_says_so(content, message):
    with pytest.raises(ValueError, match=message):
        pixels_of(content)


@pytest.mark.parametrize("side", [5500, 10_000, 60_000])
def test_a_huge_picture_is_refused_before_it_is_decoded(side, monkeypatch):
    small = encoded(drawn(SEVEN))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    content = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))
    with pytest.raises(ValueError, match="30 megapixels"):
        pixels_of(content)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(("tag", "kind"), [(0x010F, 5), (0x011A, 2), (0x0128, 2), (0x8769, 2)])
def test_a_mistyped_exif_tag_leaves_the_picture_upright(form, tag, kind):
    entries = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack("<HHII", tag, kind, 1, 38)
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + struct.pack("<III", 0, 72, 1)
    file = io.BytesIO()
    drawn(SEVEN).rotate(90).save(file, form, exif=exif)
    assert np.abs(np.asarray(read_picture(file), int) - np.asarray(drawn(SEVEN))).mean() < 1


@pytest.mark.parametrize(("mode", "form"), [("RGB", "WEBP"), ("RGBA", "WEBP"), ("P", "PNG")])
def test_a_large_picture_is_shrunk_with_no_seams(mode, form):
    grey = Image.fromarray(np.random.default_rng(0).integers(0, 256, (2999, 30), np.uint8))
    file = io.BytesIO()
    grey.convert(mode).save(file, form, lossless=True)
    whole = grey.resize((14, 1400), Image.Resampling.BOX)
    assert np.mean(np.asarray(read_picture(file)) == np.asarray(whole)) > 0.99


def test_the_memory_needed_is_judged_without_decoding(monkeypatch):
    files = {name: io.BytesIO() for name in ("JPEG", "progressive", "PNG", "WEBP")}
    picture = Image.new("RGB", (2800, 2800))
    for name, file in files.items():
        is_progressive = name == "progressive"
        options = {"progressive": is_progressive, "method": 0, "compress_level": 1}
        picture.save(file, "JPEG" if is_progressive else name, **options)
        file.seek(0)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))
    least = [0.25, 3, 4, 16]  # bytes that each format's decoder holds for a pixel
    for file, depth in zip(files.values(), least, strict=True):
        assert depth * 2800**2 < decoding_bytes(file) < depth * 2800**2 + 20e6
        assert file.tell() == 0
    with pytest.raises(ValueError, match="not a picture"):
        decoding_bytes(io.BytesIO(b"seven"))


@given(st.integers(1, 40), st.integers(1, 40), st.floats(0, 1), st.integers(0, 99))
def test_any_scatter_of_pixels_is_prepared_or_called_blank(width, height, share, seed):
    picture = Image.fromarray(np.random.default_rng(seed).random((height, width)) < share)
    try:
        assert pixels_of(encoded(picture)).shape == (28, 28)
    except ValueError as error:
        assert "blank" in str(error)


def test_distortion_is_repeatable_varied_and_keeps_the_range(mnist):
    images = mnist.inputs(mnist.x_train[[0] * 40])
    before = images.copy()
    first, again = (distort(images, 1, np.random.default_rng(1)) for _ in range(2))
    assert np.array_equal(images, before)
    assert np.array_equal(first, again)
    assert len(np.unique(first, axis=0)) == 40
    assert (first.dtype, first.min(), first.max()) == (np.float32, 0, images.max())
    gentle = distort(images, 0.01, np.random.default_rng(1))
    assert np.corrcoef(gentle[0], images[0])[0, 1] > 0.93


def test_only_ones_sevens_and_nines_gain_flourishes(mnist):
    images, labels = mnist.inputs(mnist.x_train[:500]), mnist.y_train[:500]
    flourished = images.reshape(-1, 28, 28).copy()
    add_flourishes(flourished, labels, 1, np.random.default_rng(0))
    assert set(labels[(flourished.reshape(-1, 784) != images).any(axis=1)]) == {1, 7, 9}


@pytest.mark.parametrize("name", FILES)
def test_shipped_models_have_their_presets_settings(name):
    assert shipped_model(name).config == preset(name)


def test_marks_cover_the_whole_test_set(mnist):
    marks = mark(shipped_model("mnist-best"), mnist.x_test, mnist.y_test)
    mistakes = marks.surest_first()
    assert marks.matrix.sum(axis=1).tolist() == np.bincount(mnist.y_test).tolist()
    assert len(mistakes) == 10_000 - marks.matrix.trace() <= 100
    assert (np.diff(marks.confidence[mistakes]) <= 0).all()
    assert len(marks.surest_first((0, 0))) == marks.matrix[0, 0]


def test_evidence_is_pixel_times_weight_with_no_hidden_layer(mnist):
    model, pixels = shipped_model("mnist"), mnist.x_test[0]
    reading = read_digit(model, pixels)
    weights = model.network.weights[0]
    expected = pixels / 255 * (weights[:, reading.winner] - weights[:, reading.rival])
    assert reading.evidence == pytest.approx(expected, abs=1e-6)
    assert [reading.rival, reading.winner] == np.argsort(reading.probabilities)[-2:].tolist()


def test_evidence_adds_up_to_the_lead_in_a_relu_network_without_biases(mnist):
    config = preset("mnist", hidden=(16, 16), bias=False, steps=30, train_size=500)
    reading = read_digit(Model.from_run(fit(config)), mnist.x_test[0])
    assert reading.evidence.sum() == pytest.approx(reading.lead, abs=1e-4)


def test_predict_answers_every_picture_that_it_can_and_names_the_rest(tmp_path, capsys):
    model, four, seven = (str(tmp_path / name) for name in ("model.npz", "4.png", "7.jpg"))
    save_model(shipped_model("mnist-best"), model)
    drawn(FOUR).save(four)
    drawn(SEVEN).save(seven)
    assert main(["predict", model, four, seven, "--json"]) == 0
    answers = json.loads(capsys.readouterr().out)
    assert [answer["label"] for answer in answers] == ["4", "7"]
    assert sum(answers[0]["probabilities"]) == pytest.approx(1)

    blank, wide, absent = (str(tmp_path / f"{name}.png") for name in ("blank", "wide", "absent"))
    drawn([]).save(blank)
    drawn([[(50, 200), (180, 330), (310, 200), (440, 330)]]).save(wide)
    assert main(["predict", model, blank, four, wide, absent, model, seven, "--json"]) == 2
    output = capsys.readouterr()
    assert json.loads(output.out) == answers
    named = [line.split(": ")[1] for line in output.err.splitlines()]
    assert named == [blank, wide, absent, model]
    assert "blank.png: this picture is blank" in output.err
    assert "wide.png: no clear digit" in output.err


def test_predict_gives_a_tables_values_in_real_units(tmp_path, capsys):
    model, table = str(tmp_path / "model.npz"), tmp_path / "rows.csv"
    table.write_text("size,price\n" + "".join(f"{n},{1000 + 5 * n}\n" for n in range(100)))
    assert main(["train", "--csv", str(table), "--target", "price", "--save", model]) == 0
    table.write_text("size\n20\n80\n")
    capsys.readouterr()
    assert main(["predict", model, str(table), "--json"]) == 0
    answers = json.loads(capsys.readouterr().out)
    assert [float(answer["label"]) for answer in answers] == pytest.approx([1100, 1400], abs=20)
    assert answers[0]["probabilities"] == []
