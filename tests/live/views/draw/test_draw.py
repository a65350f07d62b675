"""What the Draw page asks for, without a browser."""

import base64
import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from benchmarks.handwriting import encoded, photograph
from nn_core import fit, load_dataset, preset
from nn_core.handwriting.normalising import prepare
from nn_core.handwriting.pictures import draw_strokes, read_picture
from nn_core.live.address.place import read_place
from nn_core.live.running import own_table
from nn_core.live.running.own_model import open_model
from nn_core.live.views.draw.readers import SHIPPED
from nn_core.model import Model, model_bytes
from ui.draw.picture_inputs import is_secure

STROKES = [[[120, 100], [280, 100], [180, 320]]]
RUN = "dataset=mnist&hidden=12&train_size=500&steps=20"


@pytest.fixture(scope="module")
def run():
    return fit(read_place(RUN).config)


@pytest.fixture
def finish(ask):
    """Ask as the browser does, until there is no more progress to show."""

    def finish(**request):
        while "share" in (reply := ask(**request))[0]:
            pass
        return reply

    return finish


@pytest.fixture
def opening(host, complete):
    def opening(content, link=""):
        digest = host.uploads.add("me", "model", "mine.npz", content)
        return complete(open_model(host, "me", digest, read_place(link)))

    return opening


def accuracy(header):
    return np.trace(header["matrix"]) / 10_000


@pytest.mark.parametrize(
    "strokes",
    [
        [[[0, 401]]],
        [[[0, float("nan")]]],
        [[[1, 2, 3]]],
        [[]],
        "abc",
        [7],
        7,
        [[[1, 1]]] * 41,
        [[[1, 1]] * 1600] * 2,
    ],
)
def test_bad_strokes_are_refused(ask, strokes):
    assert "strokes is not valid" in ask(view="pad", strokes=strokes)[0]["problem"]


def test_a_bad_choice_in_a_link_is_named_and_the_rest_are_used(ask):
    header, _ = ask(view="pad", link="right=99&turn=10&digit=10000", strokes=STROKES)
    assert (header["choices"]["right"], header["choices"]["turn"]) == (0, 10)
    assert [note.split()[3] for note in header["notes"]] == ["digit", "right"]
    assert header["readings"][-1]["answer"]["winner"] == 7


@pytest.mark.parametrize("strokes", [STROKES, [*STROKES, [[395, 395]]], [[[200, 200]]]])
def test_strokes_are_prepared_as_a_picture_of_them_would_be(ask, strokes):
    expected = prepare(draw_strokes(strokes, 400, 22)).pixels
    np.testing.assert_allclose(ask(view="pad", strokes=strokes)[1]["input"], expected, atol=1)


def test_a_test_digit_is_shown_as_it_is_and_read(ask):
    header, _ = ask(view="pad", link="digit=1")
    shown = Image.open(io.BytesIO(base64.b64decode(header["original"].split(",")[1])))
    pixels = load_dataset(preset("mnist")).x_test[1].reshape(28, 28)
    np.testing.assert_array_equal(shown.convert("L"), 255 - pixels)
    assert header["readings"][-1]["answer"]["winner"] == header["truth"] == 2


def test_a_photograph_is_kept_small_and_only_for_its_giver(ask, host):
    image = photograph([[(150, 100), (350, 100), (230, 400)]], np.random.default_rng(0))
    content = encoded(image, "JPEG", quality=98)
    link = "picture=" + host.uploads.add("me", "picture", "seven.jpg", content)
    _, arrays = ask(view="pad", link=link, token="me")
    expected = prepare(read_picture(io.BytesIO(content))).pixels
    assert np.abs(arrays["input"] - expected.astype(int)).mean() < 1
    assert host.uploads.held < 0.5 * len(content)

    host.uploads.add("you", "picture", "same.jpg", content)
    header, _ = ask(view="pad", link=link + "&even=0", token="you")
    assert header["readings"][-1]["answer"]["winner"] == 7
    header, _ = ask(view="pad", link=link, token="stranger", strokes=STROKES)
    assert "does not have your picture" in header["problem"]
    assert "answer" not in header["readings"][-1]


def test_a_picture_is_refused_if_it_needs_more_than_the_budget(ask, host):
    host.uploads.budget = 80_000_000
    content = encoded(Image.new("RGB", (5000, 4000)), "BMP")
    link = "picture=" + host.uploads.add("me", "picture", "large.bmp", content[:100_000])
    assert "80 MB for uploads" in ask(view="pad", link=link, token="me")[0]["problem"]


def test_the_shipped_networks_answer_while_a_long_run_waits_for_consent(ask):
    link = "dataset=mnist&hidden=256,256&steps=100000"
    own, *shipped = ask(view="pad", link=link, strokes=STROKES)[0]["readings"]
    assert own["untrained"]
    assert [each["answer"]["winner"] for each in shipped] == [7] * len(SHIPPED)
    assert ask(view="reader", link=link)[0]["consent"]
    assert 0 < ask(view="reader", link=link, agreed=True)[0]["share"] < 1


def test_your_network_is_the_one_in_the_address(finish, run):
    cases = {
        "": (run.config, "layers 784-12-10, 500 training digits"),
        "&at=7": (run.config.replace(steps=7), "paused at step 7 of 20"),
        "&off=1:2,1:3": (run.config.replace(off=((1, 2), (1, 3))), "2 nodes off"),
    }
    for more, (config, facts) in cases.items():
        assert finish(view="mistakes", link=RUN + more)[0]["untrained"]
        assert finish(view="reader", link=RUN + more)[0]["ready"]
        header, _ = finish(view="mistakes", link=RUN + more)
        assert accuracy(header) == pytest.approx(fit(config).final.test_accuracy, abs=1e-4)
        assert facts in header["reading"]["facts"]


def test_a_diverged_network_says_so(finish):
    link = RUN + "&loss=squared&learning_rate=10&activation=linear"
    finish(view="reader", link=link)
    assert "before it diverged" in finish(view="pad", link=link)[0]["readings"][0]["facts"]


def test_a_model_saved_at_a_step_opens_there_and_is_never_replaced(finish, opening, host):
    _, arrays = finish(view="save", link=RUN + "&at=7", kind="model")
    place, _ = opening(arrays["file"].tobytes(), "view=mistakes")
    assert (place.marks["at"], place.get("view")) == (7, "mistakes")
    with pytest.raises(ValueError, match="cut short"):
        opening(arrays["file"].tobytes()[:-200])
    header, _ = finish(view="mistakes", link=place.link, token="me")
    assert header["reading"]["facts"].endswith("step 7, from mine.npz")

    host.uploads.drop("me", place.marks["model"], "model")
    finish(view="reader", link=place.link)
    header, _ = finish(view="mistakes", link=place.link, token="me")
    assert "does not have your model" in header["problem"]
    assert "matrix" not in header


def test_a_model_of_points_opens_as_its_settings_and_is_not_kept(opening, host):
    model = Model.from_run(fit(preset("spiral", steps=3)))
    place, outcome = opening(model_bytes(model))
    assert (place.config, place.marks, host.uploads.held) == (model.config, {}, 0)
    assert "does not read digits" in outcome
    with pytest.raises(ValueError, match="too large to train here"):
        opening(model_bytes(replace(model, config=model.config.replace(steps=200_000))))


def test_a_digit_model_too_large_to_train_still_reads_and_leaves_the_run(finish, opening):
    wide = fit(preset("mnist", hidden=(1024, 256), steps=1, train_size=100))
    place, outcome = opening(model_bytes(Model.from_run(wide)), "dataset=xor")
    assert place.config.dataset == "xor"
    assert "too large to train here" in outcome
    header, _ = finish(view="mistakes", link=place.link, token="me")
    assert accuracy(header) == pytest.approx(wide.final.test_accuracy, abs=1e-4)


def test_a_table_model_brings_back_how_its_file_was_read(finish, opening, host, complete):
    lines = [
        f"{n},{n:03};{n % 3};{n if n % 4 else 'lost'};{n % 5};{'ab'[n % 2]}" for n in range(40)
    ]
    digest = host.uploads.add("me", "table", "mine.csv", "\n".join(lines).encode())
    link = f"dataset=table&steps=3&table={digest}&header=no&decimal=comma"
    names = complete(own_table.read(host, "me", read_place(link).recipe)).columns
    link += f"&target={names[4]}&as_text={names[1]}&as_numbers={names[2]}"
    link += "".join(f"&column={name}" for name in names[:3])
    _, arrays = finish(view="save", link=link, kind="model", token="me")

    place, _ = opening(arrays["file"].tobytes())
    assert place.recipe.table == replace(read_place(link).recipe.table, task="classes")
    _, again = finish(view="save", link=place.link, kind="model", token="me")
    first, second = (np.load(io.BytesIO(each["file"].tobytes())) for each in (arrays, again))
    np.testing.assert_array_equal(first["weights_0"], second["weights_0"])


def test_only_a_secure_page_is_offered_the_webcam():
    secure = [
        "https://school.test/Draw",
        "http://localhost:8501",
        "http://127.0.0.1",
        "http://[::1]",
    ]
    assert all(map(is_secure, secure))
    assert not any(map(is_secure, ["http://192.168.1.20:8501/Draw", "http://localhost.test", ""]))
