"""An exported script stands alone and ends at the engine's weights, whatever the settings."""

import ast
import contextlib
import dataclasses
import io
import runpy
import subprocess
import sys
import zipfile
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pytest
from openpyxl import Workbook

from nn_core import fit, load_dataset, preset, train
from nn_core.cli import main
from nn_core.config import SETTINGS
from nn_core.config.kinds import Choice
from nn_core.datasets import FEATURES
from nn_core.export import SCRIPT_NAME, export_files, script
from nn_core.model import Model, save_model
from nn_core.runs import conclude, untrained
from nn_core.tables import load_table

PAINT = [(x / 4, (x % 3) - 1, x % 3) for x in range(-6, 7)]
FEW = {"train_size": 64, "steps": 3}
CONFIGS = [
    preset(name, **{"steps": 60} | settings)
    for name, settings in [
        ("moons", {"steps": 3000}),
        ("moons-hinge", {"removed": [0, 150], "added": [(0.5, -1, 1)], "seed": 4}),
        ("circles", {"activation": "leaky_relu", "optimizer": "momentum", "decay": "linear"}),
        ("xor", {"features": list(FEATURES), "activation": "sigmoid", "init": "large", "l1": 0.01}),
        ("spiral", {"decay": "cosine", "changes": [(9, 0.1, 0.01), (30, 0.02, 0)], "data_seed": 2}),
        ("blobs", {"loss": "hinge", "init": "small", "activation": "linear", "off": [(1, 2)]}),
        ("blobs", {"loss": "squared", "init": "uniform", "bias": False, "changes": [(5, 0.01, 0)]}),
        ("slope", {"hidden": 0, "init": "mixed", "added": [(1, 1, 0.25)], "batch_size": 999}),
        ("hills", {"init": "mixed", "bias": False, "l2": 0.01}),
        ("painted", {"classes": 3, "added": PAINT, "hidden": (4, 3), "batch_order": "ordered"}),
        ("line", {"scaled": False, "optimizer": "momentum", "momentum": 0.5}),
        ("wave", {"validation_share": 0.2, "hand": [(0, 1, 0, 2, 1), (7, 2, 3, 1, -0.3)]}),
        ("moons", {"validation_share": 0.3, "keep": "best", "learning_rate": 3, "removed": [4]}),
        ("mnist", {"train_size": 100, "validation_share": 0.1, "steps": 5}),
        ("softmax-l2", {"train_size": 500, "steps": 10}),
        ("mnist", {"train_size": 300, "hidden": 12, "distortion": 1.0, "steps": 10}),
        ("spiral", {"dropout": 0.2, "activation": "tanh", "bias": False, "l2": 0.01}),
        ("mnist-conv-best", {"conv": (2, 3), "hidden": 6, "dropout": 0.2, "off": [(1, 2)]} | FEW),
        (
            "circles",
            {
                "hand": [(0, 1, 0, 2, 1), (7, 2, 3, 1, -0.3), (9, 3, 1, 1, 2), (9, 2, 0, 3, 0.5)],
                "hidden": (5, 4),
                "batch_norm": True,
                "l2": 0.01,
                "off": [(2, 1)],
            },
        ),
        ("mnist", {"conv": 2, "hidden": 6, "batch_norm": True, "dropout": 0.2} | FEW),
        (
            "shapes",
            {
                "conv": 2,
                "shortcut": 0.5,
                "loss": "hinge",
                "validation_share": 0.1,
                "steps": 3,
                "distortion": 1,
            },
        ),
        ("moons", {"rare_share": 0.05, "class_weights": "balanced", "loss": "sigmoid"}),
        ("blobs", {"rare_share": 0.1, "class_weights": "balanced", "validation_share": 0.2}),
        ("shapes", {"colour": False, "steps": 3}),
        ("xor", {"validation_share": 0.3, "stratify": True}),
        ("fashion", {"conv": 1, "distortion": 0.5, "activation": "linear", "init": "mixed"} | FEW),
    ]
]
# Any part that those leave out, so that a new one is tested as soon as it is listed.
CONFIGS += [
    preset("xor", steps=30, learning_rate=0.02, hidden=(4, 3), dropout=dropout, **{name: value})
    for name in ("activation", "loss", "optimizer", "init")
    for value in SETTINGS[name].kind.labels
    for dropout in (0, 0.2)
    if all(getattr(config, name) != value for config in CONFIGS)
]


def run_script(model, folder, *arguments, reveal=True):
    """The script's variables and output. Saving the plot is slow, so it is tested apart."""
    for name, content in export_files(model, reveal).items():
        (folder / name).write_bytes(content)
    path, output = str(folder / SCRIPT_NAME), io.StringIO()
    with (
        mock.patch("sys.argv", [path, *arguments]),
        mock.patch.object(plt.Figure, "savefig"),
        contextlib.redirect_stdout(output),
    ):
        variables = runpy.run_path(path)
    plt.close("all")
    return variables, output.getvalue().splitlines()


def as_trained(run):
    """A run's network as scripts hold it: with any batch normalisation unfolded."""
    if not run.network.unfolded:
        return run.network
    network = run.network.unfolded.copy()
    for layer, node in run.config.off:
        network.weights[len(run.config.conv) + 2 * layer][node - 1] = 0
    return network


def assert_same_end(run, folder):
    variables, output = run_script(Model.from_run(run), folder)
    network = as_trained(run)
    for ours, theirs in zip(variables["weights"], network.weights, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    if run.config.bias:
        for ours, theirs in zip(variables["biases"], network.biases, strict=True):
            np.testing.assert_array_equal(ours, theirs)
    accuracy = run.final.test_accuracy
    assert output[-1].endswith(f": {accuracy:.2%}" if run.data.classes else f": {accuracy:.4f}")


def table_run(content, target, filename="t.csv", **settings):
    config = preset("table", steps=40, **settings)
    return fit(config, load_table(content, filename, target, config)[0])


def shop(rows=60):
    random = np.random.default_rng(0)
    return [
        (round(random.uniform(900, 3000), 2), ["Köln", "Bonn", ""][n % 3], n % 7, "ab"[n % 2])
        for n in range(rows)
    ]


def plain_csv(header="price,town,age,kind"):
    return "\n".join([header, *(",".join(map(str, row)) for row in shop())]).encode()


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: config.dataset)
def test_a_script_ends_at_the_engines_weights(config, tmp_path):
    assert_same_end(fit(config), tmp_path)


def test_a_script_stratifies_and_weights_a_table_as_the_engine_does(tmp_path):
    (tmp_path / "t.csv").write_bytes(content := plain_csv())
    settings = {"validation_share": 0.3, "stratify": True, "class_weights": "balanced"}
    assert_same_end(table_run(content, "age", **settings), tmp_path)


@pytest.mark.parametrize("step", [0, 21])
def test_a_script_stops_where_its_run_was_paused(step, tmp_path):
    config = preset("xor", decay="cosine", optimizer="adam", changes=[(9, 0.01, 0.1), (50, 1, 0)])
    start = untrained(config, load_dataset(config))
    *_, paused = train(config, start.data, stops=[step])
    assert_same_end(conclude(dataclasses.replace(start, snapshot=paused)), tmp_path)


def test_a_tables_script_has_room_for_batch_normalisation(tmp_path):
    (tmp_path / "t.csv").write_bytes(plain_csv())
    assert_same_end(table_run(plain_csv(), "kind", batch_norm=True, dropout=0.1), tmp_path)


@pytest.mark.parametrize("target", ["kind", "price"])
def test_a_script_holds_out_a_tables_validation_rows(target, tmp_path):
    (tmp_path / "t.csv").write_bytes(plain_csv())
    assert_same_end(table_run(plain_csv(), target, validation_share=0.3), tmp_path)


def test_those_runs_cover_every_setting_and_choice():
    for name, setting in SETTINGS.items():
        used = {getattr(config, name) for config in CONFIGS}
        assert len(used) > 1, name
        if isinstance(setting.kind, Choice):
            assert used | {"table", "pictures"} >= set(setting.kind.labels), name


@pytest.mark.parametrize(
    ("target", "encoding"), [("kind", "utf-8-sig"), ("price", "utf-16"), ("kind", "cp1252")]
)
def test_a_script_reads_an_untidy_table_as_the_engine_does(target, encoding, tmp_path):
    rows = [
        f"{price:,.2f} €".translate(str.maketrans(",.", ".,")) + f"; {town} ;{age};{kind};"
        for price, town, age, kind in shop()
    ]
    rows[3:3] = ["", "NA;KÖLN;inf;a;", '5,00 €;"two\r\nlines";1;lone;', "7,00 €;n/a;2;;"]
    lines = ["Shop", "", "Price;Town;Age;Kind;", *rows, "Total;;;b;"]
    content = "\r\n".join(lines).encode(encoding)
    (tmp_path / "t.csv").write_bytes(content)
    assert_same_end(table_run(content, target), tmp_path)


def test_a_script_reads_a_workbook(tmp_path):
    book = Workbook()
    sheet = book.create_sheet("It's here")
    for row in [["Shop"], [], ["price", "town", "age", "kind"], *shop(), [1.5, None, 3]]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert_same_end(table_run((tmp_path / "t.xlsx").read_bytes(), "age", "t.xlsx"), tmp_path)


def test_names_stay_text(tmp_path):
    nasty = ["'''+1/0+'''", '"""; 1/0 #', r"{1/0}\N$\x{$"]
    header = ",".join('"' + name.replace('"', '""') + '"' for name in [*nasty, "k'\n1/0"])
    content = plain_csv(header).replace(b",a", b",a'+1/0+'")
    filename = "{1!r}'.csv"
    (tmp_path / filename).write_bytes(content)
    assert_same_end(table_run(content, "k' 1/0", filename), tmp_path)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "Cannot find"), (b"a,b\n", "not the file that was trained on")]
)
def test_a_script_says_when_it_lacks_its_table(content, message, tmp_path):
    if content:
        (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(SystemExit, match=message):
        run_script(Model.from_run(table_run(plain_csv(), "kind")), tmp_path)


def test_a_script_takes_its_tables_path(tmp_path):
    (tmp_path / "moved.csv").write_bytes(plain_csv())
    model = Model.from_run(table_run(plain_csv(), "kind"))
    assert len(run_script(model, tmp_path, str(tmp_path / "moved.csv"))[0]["x_train"]) == 48


def test_a_script_stops_where_the_engine_diverges(tmp_path):
    run = fit(preset("moons", learning_rate=1e9, steps=50, batch_size=200))
    assert run.diverged_at
    output = run_script(Model.from_run(run), tmp_path)[1]
    assert output[0].startswith("Diverged at step")


def test_a_script_with_no_test_points_says_so(tmp_path):
    run = fit(preset("painted", added=[(0, 0, 0), (1, 1, 1)], steps=5))
    assert "no test points" in run_script(Model.from_run(run), tmp_path)[1][-1]


def test_a_script_is_short_and_holds_only_what_its_run_uses():
    source = script(Model.from_run(fit(preset("moons", steps=1))))
    assert sum(map(bool, source.splitlines())) < 115
    assert max(map(len, source.splitlines())) <= 100
    for unused in ("Adam", "momentum", "L2", "L1", "tanh", "hinge", "distort", "CHANGES", "pandas"):
        assert unused not in source
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    assert {node.module.split(".")[0] for node in imports} == {
        "itertools",
        "pathlib",
        "sklearn",
        "matplotlib",
    }


@pytest.mark.repeats(after=1)
@pytest.mark.parametrize("source", ["mnist", "table"])
def test_a_script_runs_from_any_folder_straight_after_the_command(source, tmp_path, monkeypatch):
    for folder in ("out", "elsewhere"):
        (tmp_path / folder).mkdir()
    (tmp_path / "t.csv").write_bytes(plain_csv())
    monkeypatch.chdir(tmp_path)
    data = ["--dataset", "mnist"] if source == "mnist" else ["--csv", "t.csv", "--target=kind"]
    assert main(["train", *data, "--steps", "20", "--save", "out/mnist.npz"]) == 0
    assert main(["export", "out/mnist.npz", "out/mine.py"]) == 0
    assert "nn_core" not in (tmp_path / "out/mine.py").read_text(encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "-I", "../out/mine.py"], cwd="elsewhere", capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines()[-1].startswith("Test accuracy: ")
    assert (tmp_path / "out/mine.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_writes_over_nothing_but_a_script(tmp_path, capsys):
    model = tmp_path / "mnist-digits.npz"
    save_model(Model.from_run(fit(preset("mnist", steps=1, train_size=10))), model)
    saved = model.read_bytes()
    assert main(["export", str(model), str(model)]) == 2
    assert main(["export", str(model), str(tmp_path / "s.py")]) == 2
    first, second = capsys.readouterr().err.splitlines()
    assert "must end in .py" in first and "move that file" in second
    assert model.read_bytes() == saved


def test_a_damaged_preparation_cannot_put_code_in_a_script():
    model = Model.from_run(table_run(plain_csv(), "kind"))
    forged = dataclasses.replace(model, preparation=model.preparation | {"first_line": "1/0"})
    with pytest.raises(ValueError, match="damaged"):
        script(forged)


def test_a_scripts_title_tells_filters_from_nodes():
    run = fit(preset("mnist", conv=(2,), hidden=(3,), steps=1, train_size=100))
    assert "A 784-2 filters-3-10 network learns" in script(Model.from_run(run))


@pytest.mark.parametrize("name", ["moons", "wave"])
def test_a_script_neither_prints_nor_plots_a_test_that_is_still_unseen(name, tmp_path):
    run = fit(preset(name, validation_share=0.2, steps=5))
    variables, output = run_script(Model.from_run(run), tmp_path, reveal=False)
    assert output[-1].startswith("Validation") and not any("Test" in line for line in output)
    drawn = variables["left"].collections[-1].get_offsets()
    assert len(drawn) == len(run.data.y_train) + len(run.data.y_validation)


@pytest.mark.parametrize(("kind", "count"), [("code", 1), ("frameworks", 3)])
def test_the_app_saves_code_with_the_test_hidden_until_it_is_revealed(ask, kind, count):
    for reveal in (0, 1):
        link = f"validation_share=0.2&steps=2&reveal={reveal}"
        while "file" not in (arrays := ask(view="save", kind=kind, link=link)[1]):
            pass
        files = zipfile.ZipFile(io.BytesIO(arrays["file"]))
        printing = [text for text in map(files.read, files.namelist()) if b"Test accuracy" in text]
        assert [b"if REVEAL:" in text for text in printing] == [not reveal] * count
