"""Tables as people save them give the clean one's result, or a message that names the cause."""

import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from nn_core import fit, preset
from nn_core.datasets.splitting import split_order
from nn_core.tables import Unsettled, limits, load_table, read_table
from nn_core.tables.preparation import Column
from tests.paths import FIXTURES

FILES = FIXTURES / "tables"
CONFIG = preset("table")
HEADER = ["kind", "größe", "mass", "town"]


def fruit(count=60):
    random = np.random.default_rng(1)
    return [
        [
            ["apple", "pêche", "plum"][n % 3],
            f"{random.normal(3 * (n % 3) - 2, 0.4):.2f}",
            f"{random.normal(2000, 300):.1f}" if n != 7 else "",
            ["Köln", "Bonn"][n % 2] if n % 11 != 5 else "",
        ]
        for n in range(count)
    ]


def text(rows=None, header=HEADER, separator=",", cell=lambda cell: cell):
    rows = fruit() if rows is None else rows
    return "".join(separator.join(map(cell, map(str, row))) + "\n" for row in [header, *rows])


def edited(column, change):
    return [
        [change(cell) if n == column and cell else cell for n, cell in enumerate(row)]
        for row in fruit()
    ]


def with_column(name, values):
    return text(
        [[*row, value] for row, value in zip(fruit(), values, strict=True)], [*HEADER, name]
    )


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def load(content, target="kind", **options):
    content = content.encode() if isinstance(content, str) else content
    data, notes = load_table(content, "table.csv", target, CONFIG, **options)
    return data, " ".join(notes)


CLEAN = text()
TYPED = [
    [kind, float(size), float(mass) if mass else None, town] for kind, size, mass, town in fruit()
]
GERMAN = str.maketrans(",.", ".,")
SAME = {
    "semicolons and decimal commas": text(separator=";").replace(".", ","),
    "quoted decimal commas": text(cell=lambda cell: f'"{cell}"').replace(".", ","),
    "tabs": text(separator="\t"),
    "aligned with spaces": text(separator=" ", cell=lambda cell: f"{cell or 'NA':>9}"),
    "single quotes": text(cell=lambda cell: f"'{cell}'"),
    "ARFF": "% Fruit, 'as sold\n@RELATION fruit\n"
    + "".join(f"@ATTRIBUTE\t'{name}' string\n" for name in HEADER)
    + "@DATA\n% it's \"ripe\n"
    + text(cell=lambda cell: cell or "?").split("\n", 1)[1],
    "padded remark": text([row[1:] + row[:1] for row in fruit()], HEADER[1:] + HEADER[:1])
    + ",,,\nSource: the garden,,,\n",
    "side notes": CLEAN.replace("\n", ",,,\n").replace(",,,\n", ",,Mean,3\n", 3),
    "bars": text(separator="|"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": text(separator="\t").encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Fruit, by size\n\n" + CLEAN,
    "title as wide as the table": "Fruit, by size, by mass, by town\n\n" + CLEAN,
    "title padded by a spreadsheet": "Fruit;;;\n;;;\n" + text(separator=";"),
    "export details": "sep=,\n# Source: a, b\nExported:,2020-01-01,by,us\n" + CLEAN,
    "groups above the names": "what,measures,measures,where\n" + CLEAN,
    "units below the names": text([["", "cm", "g", ""], *fruit()]),
    "empty rows": "\n" + CLEAN.replace("\nplum", "\n\n,,,\n  \nplum"),
    "total and remark": CLEAN + "Total,61.2,120000,\nMeasured in May\n",
    "two files joined": text(fruit()[:30]) + text(fruit()[30:]),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": text(cell=lambda cell: f" {cell}\u00a0"),
    "spaces around quotes": text(cell=lambda cell: f' "{cell}" '),
    "header in capitals": text(header=[name.upper() for name in HEADER]),
    "columns reversed": text([row[::-1] for row in fruit()], HEADER[::-1]),
    "a class in capitals": CLEAN.replace("plum", "PLUM", 1),
    "accents apart": CLEAN.replace("ê", "e\u0302", 3),
    "minus signs": CLEAN.replace("-", "−"),
    "units in cells": text(edited(2, lambda cell: f"{cell} kg")),
    "currency": text(edited(1, lambda cell: f"${cell}")),
    "thousands commas": text(edited(2, lambda cell: f'"{float(cell):,}"')),
    "thousands spaces": text(edited(2, lambda cell: f"{float(cell):,}".replace(",", "\u202f"))),
    "thousands points": text(edited(2, lambda c: f"{float(c):,}"), separator=";").translate(GERMAN),
    "infinity for a gap": CLEAN.replace(",,", ",-inf,"),
    "workbook": workbook([["Fruit"], [], HEADER, *TYPED]),
    "workbook of text, behind a cover": workbook([["About", "us"]], [HEADER, *fruit()]),
} | {
    f"gaps as {gap}": text(cell=lambda cell, gap=gap: cell or gap)
    for gap in ("NA", "n/a", "NaN", "NULL", "?", "#N/A", "#DIV/0!")
}
SAME |= {f"{gap} among numbers": CLEAN.replace(",,", f",{gap},") for gap in ("None", "-")}


@pytest.mark.parametrize("variant", SAME)
def test_a_file_as_people_save_it_gives_the_clean_result(variant):
    ours, clean = load(SAME[variant])[0], load(CLEAN)[0]
    assert ours.classes == ("apple", "pêche", "plum")
    for part in ("x_train", "y_train", "x_test", "y_test"):
        np.testing.assert_array_equal(getattr(ours, part), getattr(clean, part))


def test_text_is_one_hot_and_numbers_are_scaled_on_the_training_rows_only():
    data, notes = load(CLEAN)
    assert data.input_names == ("größe", "mass", "town = Bonn", "town = Köln", "town = (empty)")
    assert (len(data.x_train), len(data.x_test)) == (48, 12)
    np.testing.assert_allclose(data.x_train[:, :2].mean(axis=0), 0, atol=1e-6)
    np.testing.assert_allclose(data.x_train[:, :2].std(axis=0), 1, atol=1e-6)
    assert (data.x_train[:, 2:].sum(axis=1) == 1).all()
    assert np.bincount(data.y_test).tolist() == [4, 4, 4]
    assert "'mass' has 1 empty cell (on line 9): filled with the training median" in notes
    assert fit(CONFIG.replace(steps=500), data).final.test_accuracy == 1
    assert json.loads(json.dumps(data.preparation, allow_nan=False)) == data.preparation


def test_none_is_a_category_among_text():
    data, notes = load((FILES / "none-category.csv").read_bytes(), "late")
    assert data.input_names[1:] == tuple(f"other_credit = {v}" for v in ("bank", "none", "store"))
    assert "empty" not in notes


@pytest.mark.parametrize("values", [("+", "-"), ("none", "unknown"), ("missing", "present")])
def test_text_that_would_be_a_gap_among_numbers_gets_its_own_input(values):
    data, notes = load(with_column("sort", values * 30), columns=["sort"])
    assert set(data.input_names) == {f"sort = {value}" for value in values}
    assert "empty" not in notes


def test_two_numeric_features_lie_on_a_plane_in_their_own_units():
    data, _ = load(CLEAN, columns=["Mass", "größe"])
    assert data.plane.axes == ("mass", "größe")
    assert 1000 < data.plane.bounds[0] < data.plane.train[:, 0].min()
    np.testing.assert_array_equal(data.plane.inputs(data.plane.test), data.x_test)
    assert load(CLEAN, columns=["mass", "town"])[0].plane is None


def test_a_continuous_target_means_regression():
    data, notes = load(CLEAN, "mass")
    values = np.concatenate([data.y_train, data.y_test]) * data.target_spread + data.target_centre
    assert data.classes == ()
    np.testing.assert_allclose(sorted(values), sorted(row[2] for row in TYPED if row[2]), rtol=1e-6)
    assert "Left out 1 row with no 'mass' (on line 9)" in notes


def test_a_few_whole_numbers_are_classes_unless_told_otherwise():
    content = with_column("grade", ["2", "10.0", "-1", "10"] * 15)
    assert load(content, "grade")[0].classes == ("-1", "2", "10")
    assert load(content, "grade", task="values")[0].classes == ()


@pytest.mark.parametrize("classes", [("AA", "Aa", "aa"), ("+", "-", "None"), ("1a", "2a", "3a")])
def test_classes_that_look_like_slips_are_kept(classes):
    assert set(load(with_column("sort", classes * 20), "sort")[0].classes) == set(classes)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("PassengerId", range(1000, 7000, 100), "identifier"),
        ("", range(60), "identifier"),
        ("pupil", range(101, 161), "numbers the rows"),
        ("label", [f"item {n}" for n in range(60)], "60 different texts"),
        ("day", [f"2020-01-{n % 9 + 1:02}" for n in range(60)], "dates"),
        ("ticket", [n if n % 4 else f"A/{n}" for n in range(60)], "'A/0' on line 2"),
        ("site", ["north"] * 60, "the same on every training row"),
        ("notes", [""] * 60, "it is empty"),
    ],
)
def test_a_useless_column_is_left_out_with_the_reason(name, values, reason):
    data, notes = load(with_column(name, values))
    assert data.input_names == load(CLEAN)[0].input_names
    assert reason in notes


def test_an_identifier_is_used_if_asked_for():
    assert load(with_column("id", range(60)), columns=["id"])[0].input_names == ("id",)


def test_a_class_with_one_row_is_left_out():
    data, notes = load(CLEAN + "fig,1.0,2.0,Bonn\n")
    assert "fig" not in data.classes
    assert "Left out 'fig' (line 62)" in notes


def test_only_the_commonest_texts_get_inputs():
    rows = [[n % 2, f"town {n % 97 if n % 3 else 0}"] for n in range(900)]
    data, notes = load(text(rows, ["kind", "town"]))
    assert len(data.input_names) == limits.MAX_VALUES
    assert "town = town 0" in data.input_names
    assert "too rare" in notes


def test_the_rest_of_the_table_settles_a_doubtful_mark():
    rows = [["ab"[n % 2], f"{n},5", f"1.{n:03}"] for n in range(20)]
    plane = load(text(rows, ["kind", "x", "y"], ";"))[0].plane
    assert sorted([*plane.train[:, 1], *plane.test[:, 1]]) == list(range(1000, 1020))


REFUSED = {
    "the file is empty": "",
    "header but no rows": text([]),
    "no column 'kind': the columns are 'sort', 'größe', 'mass', 'town'": CLEAN.replace(
        "kind", "sort"
    ),
    "more than one column is called 'kind'": CLEAN.replace("town", "kind"),
    "only one class, 'fig'": text(edited(0, lambda cell: "fig")),
    "have only one row": text(fruit(3)),
    "the limit is 50 classes": text([[f"k{n // 2}", n % 7] for n in range(120)], ["kind", "x"]),
    "only one column": text(separator=":"),
    "no feature is left": text([["ab"[n % 2], 1] for n in range(9)], ["kind", "x"]),
    "line 62 has 5 cells, but the header has 4": CLEAN + "plum,1,5,2000,\n",
    "line 62 has 3 cells": CLEAN + "plum,2000,Bonn\n",
    "line 2 has a quote that is never closed": CLEAN.replace(",Köln", ',"Köln', 1),
    "'mass' has '2o00' on line 62": CLEAN + "plum,1.5,2o00,Bonn\n",
    "'größe' has '1,5' on line 62": CLEAN + 'plum,"1,5",2000,Bonn\n',
    "'1,000' on line 2, where the mark could be": text(
        [["ab"[n % 2], f"1,{n:03}"] for n in range(9)], ["kind", "x"], "\t"
    ),
    "'1.000' on line 2, where the mark could be": text(
        [["ab"[n % 2], f"1.{n:03}"] for n in range(9)], ["kind", "x"], ";"
    ),
    "not text": CLEAN.encode("utf-16-le"),
    "old .xls": b"\xd0\xcf\x11\xe0" + bytes(500),
    "damaged": SAME["workbook"][:2000],
    "the limit is 30 MB": bytes(limits.MAX_BYTES + 1),
    "the limit is 500,000 rows": b"kind,x\n" + b"a,1\n" * 600_000,
    "the limit is 1,000 columns": "x," * 1001 + "\n",
    "the limit is 12,000,000 cells": (b"1," * 900 + b"\n") * 14_000,
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause_in_one_line(message):
    with pytest.raises(ValueError) as refusal:
        load(REFUSED[message])
    assert message in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "target", "options", "rows", "inputs", "note"),
    [
        ("no-header.csv", "last", {}, 40, 2, "Line 1 looks like data"),
        ("no-header-text.csv", "last", {}, 40, 4, "Line 1 looks like data"),
        ("no-header-text.csv", "last", {"header": "no"}, 40, 4, "classes: 'fern', 'moss'"),
        ("spaces.data", "last", {}, 40, 2, "regression"),
        ("plants.arff", "kind", {}, 40, 2, "classes: 'fern', 'moss'"),
        ("prices.csv", "price", {}, 40, 1, "',' as a thousands separator"),
        ("three-decimals.csv", "ok", {"decimal": "comma"}, 40, 2, "decimal commas in 'I', 'U'"),
        ("source-line.csv", "Art", {}, 40, 2, "Skipped line 43"),
        ("hours.csv", "score", {}, 20, 2, "regression"),
        ("side-notes.xlsx", "kind", {}, 40, 2, "sheet 'Clean'"),
    ],
)
def test_an_awkward_file_is_learnt(name, target, options, rows, inputs, note):
    data, notes = load((FILES / name).read_bytes(), target, **options)
    assert (len(data.x_train) + len(data.x_test), len(data.input_names)) == (rows, inputs)
    assert note in notes
    assert fit(CONFIG.replace(steps=300), data).final.test_accuracy > 0.9


@pytest.mark.parametrize(
    ("columns", "number", "separator", "labels"),
    [
        (4, "{:.1f}", ",", ["Iris-setosa", "Iris-versicolor", "Iris-virginica"]),
        (8, "{:.0f}", ",", ["1", "0"]),
        (60, "{:.4f}", ",", ["R", "M"]),
        (13, "{:8.3f}", " ", []),
        (3, "{:.18e}", " ", []),
    ],
    ids=["iris", "Pima", "sonar", "Boston", "savetxt"],
)
def test_a_textbook_table_opens_with_no_header(columns, number, separator, labels):
    values = np.random.default_rng(0).uniform(0, 99, (60, columns + 1))
    rows = [[number.format(value) for value in row] for row in values]
    for n, row in enumerate(rows if labels else []):
        row[-1] = labels[n * len(labels) // 60]
    rows[0][1] = "?"
    data, _ = load(text(rows[1:], rows[0], separator) + "\n", "last")
    assert (data.x_train.shape, data.classes) == ((48, columns), tuple(sorted(labels)))


def test_the_user_overrules_the_guess_about_the_header():
    content = b"1,2,3\n" + b"5,4,0\n6,2,1\n" * 5
    guessed, told = read_table(content, "t"), read_table(content, "t", header="no")
    assert (guessed.has_header, len(guessed.cells)) == (True, 10)
    assert "looks like data" in guessed.notes[0]
    assert (told.has_header, len(told.cells), told.columns[0]) == (False, 11, "Column 1")
    assert read_table(b"3.5,1\n4.5,0\n", "t", header="yes").columns == ["3.5", "1"]


@pytest.mark.parametrize(
    ("content", "options", "choice"),
    [
        (CLEAN.split("\n", 1)[1], {}, "header"),
        (REFUSED["'1.000' on line 2, where the mark could be"], {}, "decimal"),
        (SAME["workbook"], {"sheet": "Other"}, "sheet"),
        (SAME["workbook"], {"target": "sort"}, "sheet"),
        (CLEAN + "plum,1.5,2o00,Bonn\n", {}, "kinds"),
    ],
    ids=range(5),
)
def test_what_the_user_must_settle_is_named_without_a_flag(content, options, choice):
    with pytest.raises(Unsettled) as question:
        load(content, **options)
    assert question.value.choice == choice
    assert "--" not in str(question.value)


@pytest.mark.parametrize(("decimal", "least"), [("comma", 3.44), ("point", 3440)])
def test_the_user_settles_the_decimal_mark(decimal, least):
    content = b"U;I;ok\n" + b"3,440;1,678;nein\n6,532;2,963;ja\n" * 5
    assert load(content, "ok", decimal=decimal)[0].plane.train[:, 1].min() == least


def test_the_user_settles_a_columns_kind():
    content = with_column("code", ["1.5", "2.5", '"1,5"', "4.5", "few", "none at all"] * 10)
    data, notes = load(content, columns=["code", "mass"], kinds={"Code": "numbers"})
    assert set(data.plane.train[:, 0]) == {1.5, 2.5, 4.5}
    assert "30 empty or unusable cells" in notes
    data, _ = load(with_column("zip", [10115, 80331] * 30), kinds={"zip": "text"})
    assert data.input_names[-2:] == ("zip = 10115", "zip = 80331")


def test_a_column_that_counts_up_is_used_if_an_amount_moves_with_it():
    def inputs(answers):
        rows = [[n + 1, n % 3, answer] for n, answer in enumerate(answers)]
        return load(text(rows, ["dose", "x", "y"]), "y")[0].input_names

    assert inputs(n * (40 - n) + n / 7 for n in range(40)) == ("dose", "x")
    assert inputs(np.random.default_rng(0).normal(size=40)) == ("x",)
    assert inputs(["a"] * 20 + ["b"] * 20) == ("x",)


def test_what_libreoffice_saved_is_read():
    book = (FILES / "libreoffice.xlsx").read_bytes()
    assert read_table(book, "t").sheets == ("About", "Plants", "Bare")
    data, notes = load(book, columns=["length", "area"], decimal="comma")
    assert data.plane.bounds[1] < 8  # 1.125 is a true number, whatever the user's decimal mark
    assert "'#DIV/0!' on line 9" in notes and "Skipped line 28" in notes
    as_text = load((FILES / "libreoffice.csv").read_bytes())[0]
    assert as_text.x_train.shape == (19, 6)
    np.testing.assert_allclose(load(book)[0].x_train, as_text.x_train, atol=1e-6)
    assert load(book, "last", sheet="Bare")[0].classes == ("a", "b")


def test_an_apostrophe_is_no_quote():
    table = read_table(b"a,b,c\n',1,'\n't Hart,2,5'\n", "t")
    assert table.cells.to_numpy().tolist() == [["'", "1", "'"], ["'t Hart", "2", "5'"]]


def test_long_names_can_be_told_apart_in_a_message():
    header = [f"How much do you agree with the following statement: {n}" for n in "abcd"]
    with pytest.raises(ValueError, match=r"statement: a'.*statement: d'"):
        load(text(header=header))


def test_splits_and_scales_are_scikit_learns_to_the_last_bit():
    for seed in range(150):
        random = np.random.default_rng(seed)
        classes = seed % 6
        answers = np.repeat(np.arange(classes or 1), random.integers(4, 30, classes or 1))
        answers = random.permutation(answers)
        training = int(random.integers(max(classes, 2), len(answers) - max(classes, 2) + 1))
        parts = train_test_split(
            range(len(answers)),
            train_size=training,
            stratify=answers if classes else None,
            random_state=seed,
        )
        assert split_order(answers, classes, training, seed).tolist() == parts[0] + parts[1]
        numbers = random.normal(10.0 ** (seed % 19), 3, 2 + seed**2)
        ours, theirs = Column("x", 0).scaled_on(numbers), StandardScaler().fit(numbers[:, None])
        assert (ours.centre, ours.spread) == (theirs.mean_[0], theirs.scale_[0])


@pytest.mark.parametrize("header", ["kind,2021,2020,town", "0,1,2,3"])
def test_columns_may_be_named_by_numbers(header):
    assert read_table(text(header=header.split(",")).encode(), "t").columns == header.split(",")


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    file = io.BytesIO(SAME["workbook"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(100_000))
    with pytest.raises(ValueError, match="unpacked"):
        load(file.getvalue())


def test_a_sheet_that_is_too_long_is_refused_before_its_cells_are_read(monkeypatch):
    content = workbook([["kind", "x"]] + [["a", 1]] * 300)
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    monkeypatch.setattr("openpyxl.load_workbook", None)
    with pytest.raises(ValueError, match="limit is 50 rows"):
        load(content)


@pytest.mark.parametrize("limit", ["MAX_INPUTS", "MAX_INPUT_CELLS"])
def test_one_hot_inputs_count_towards_the_limits(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, {"MAX_INPUTS": 4, "MAX_INPUT_CELLS": 4 * 60}[limit])
    with pytest.raises(ValueError, match="choose fewer features"):
        load(CLEAN)


def test_a_long_table_keeps_every_row_and_its_line_number():
    table = read_table(b"a,b\n" + b"x,1\n\n" * 120_000, "long.csv")
    assert (len(table.cells), table.cells.index[-1]) == (120_000, 240_000)


CELLS = [
    "",
    "a",
    "A",
    "b",
    "1",
    "2",
    "2.5",
    "1,5",
    "1e999",
    "1e99",
    "NA",
    '"',
    "$1",
    "3 g",
    "Total",
]


@settings(max_examples=50)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=2), min_size=2, max_size=6))
def test_any_cells_give_finite_inputs_or_a_message(rows):
    try:
        data, _ = load(text(rows * 3, ["kind", "x"], ";"))
    except ValueError as error:
        last = error.__traceback__
        while last.tb_next:
            last = last.tb_next
        assert "nn_core" in last.tb_frame.f_code.co_filename, "a library's message got through"
    else:
        assert np.isfinite(data.x_train).all() and np.isfinite(data.y_train).all()
        assert len(data.x_test) > 0


def test_a_text_column_that_is_mostly_none_is_not_taken_for_an_identifier():
    allergies = [letter * 3 for letter in "abcdefgh"] + ["none"] * 112
    rows = "".join(f"{n % 9},{allergy},{n % 2}\n" for n, allergy in enumerate(allergies))
    _, notes = load_table(f"age,allergy,ill\n{rows}".encode(), "t.csv", "ill", preset("table"))
    assert "identifier" not in " ".join(notes)
