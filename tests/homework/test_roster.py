"""Marks added to a course site's gradebook, without a browser."""

import base64
import csv
import io
import random
import shutil

import pytest

from nn_core.cli import grade, main
from nn_core.homework.roster import Ambiguous, candidates, id_column, read_roster
from nn_core.homework.roster_file import MOST_BYTES, SEPARATORS
from nn_core.homework.roster_marks import (
    NO_HAND_IN,
    NOBODY,
    REPEATED,
    UNMARKED,
    ZEROS,
    Score,
    with_marks,
)
from nn_core.refusal import Refusal
from tests.paths import FIXTURES

ROSTERS, HAND_INS = FIXTURES / "rosters", FIXTURES / "hand-ins"
MARKS = {"s001": 3, " S 002": 1.96, "s003": 1}
SWAPPED = b"Login,Number\ns001,s002\ns002,s001\n"


def filled(content, marks=MARKS, title="Week 1", chosen="", totals=None):
    roster = read_roster(content)
    scores = [
        Score(one, "Student", mark, (totals or {}).get(one, 3)) for one, mark in marks.items()
    ]
    found = candidates(roster, marks)
    return with_marks(roster, title, scores, found, id_column(roster, found, chosen))


def table(content, encoding="utf-8-sig", separator=","):
    return list(csv.reader(io.StringIO(content.decode(encoding), newline=""), delimiter=separator))


@pytest.mark.parametrize(
    ("name", "dialect", "place", "column"),
    [
        ("canvas.csv", (), 6, ["Week 1", "", "3", "3", "1.96", "", ""]),
        ("blackboard.xls", ("utf-16", "\t"), 7, ["Week 1", "3", "1.96", ""]),
        ("moodle.csv", (), 9, ["Week 1", "3", "1.96", ""]),
    ],
)
def test_each_sites_export_gains_one_column(name, dialect, place, column):
    content = (ROSTERS / name).read_bytes()
    result = filled(content)
    rows = table(result.content, *dialect)
    assert [row.pop(place) for row in rows] == column
    assert rows == table(content, *dialect)
    assert "for 2 of 3 students" in result.sentences[0]
    lists = dict(result.lists)
    assert lists.pop(NOBODY) == ["Student (s003)"]
    (absent,) = lists.pop(NO_HAND_IN)
    assert "Four" in absent
    assert lists == {}


def random_roster(chance):
    """A roster's bytes, and what they should be with the marks."""
    separator, end = chance.choice(SEPARATORS), chance.choice(["\n", "\r\n", "\r"])
    encodings = ["utf-8", "utf-16-le", "utf-16-be", "cp1252"]
    encoding, quotes_all = chance.choice(encodings), chance.random() < 0.3

    def written(text):
        needs_quotes = quotes_all or any(mark in text for mark in f'{separator}"\r\n')
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    others = ["", "é Š", 'a "b"', "a,b;c:d\te", "two\nlines", "two\r\nlines", " x ", "9.50", "-"]
    width = chance.randint(1, 4)
    at = chance.randint(0, width)
    rows = [([f"Column {n}" for n in range(width)], "ID", "Week 1")]
    for student, mark in chance.sample([("S001", "3"), ("s002", "1.96"), ("s9", "")], 3):
        rows.append((chance.choices(others, k=width), student, mark))
    before = after = "\ufeff" * (encoding != "cp1252" and chance.random() < 0.5)
    for row, (cells, student, mark) in enumerate(rows, 1):
        line = separator.join(map(written, [*cells[:at], student, *cells[at:]]))
        ending = end * chance.choice([1, 1, 2] if row < len(rows) else [0, 1, 2])
        before += line + ending
        after += line + separator + written(mark) + ending
    return before.encode(encoding), after.encode(encoding)


def test_every_byte_is_kept_however_the_file_is_written():
    chance = random.Random(0)
    for _ in range(500):
        before, after = random_roster(chance)
        assert filled(before).content == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"ID,A,B\ns001\ns9\ns002,a,b,c", b"ID,A,B,Week 1\ns001,,,3\ns9\ns002,a,b,1.96,c"),
        (b"ID\ns001\n\ns9\n", b"ID,Week 1\ns001,3\n\ns9,\n"),
        (b"sep=;\nID;A\ns002;9,5\n", b"sep=;\nID;A;Week 1\ns002;9,5;1,96\n"),
        (b"ID;A\ns002;9.5\n", b"ID;A;Week 1\ns002;9.5;1.96\n"),
        (b'ID,A\ns002,"9,5"\n', b'ID,A,Week 1\ns002,"9,5","1,96"\n'),
        (b'ID,A\r\ns001,\x81 5" x\n', b'ID,A,Week 1\r\ns001,\x81 5" x,3\n'),
    ],
    ids=["ragged", "one column", "decimal comma", "decimal point", "quoted comma", "odd bytes"],
)
def test_an_untidy_file_is_kept_as_it_is(before, after):
    assert filled(before).content == after


@pytest.mark.parametrize(
    ("existing", "title", "heading"),
    [
        ("week 1", "Week 1", "Week 1 (Glassnet)"),
        ("Week 1 (52)", "Week 1", "Week 1 (Glassnet)"),
        ("Week 1 [Total Pts: 3 Score] |52", "Week 1", "Week 1 (Glassnet)"),
        ("Assignment: Week 1 (Real)", "Week 1", "Week 1 (Glassnet)"),
        ("Week 1,Week 1 (Glassnet) (53)", "Week 1", "Week 1 (Glassnet 2)"),
        ("Week 10", "Week 1", "Week 1"),
        ("A", "=1+1", "'=1+1"),
        ("A", 'One, "two"', 'One, "two"'),
        ("é", "λ – é", "? – é"),
    ],
)
def test_the_heading_is_new_and_safe(existing, title, heading):
    result = filled(f"ID,{existing}\ns001,2\n".encode("cp1252"), title=title)
    header, row = table(result.content, "cp1252")
    assert (header[-1], row[1], row[-1]) == (heading, "2", "3")
    assert len(result.sentences) == 1 + (heading != title)


def test_leading_zeros_are_ignored_only_where_that_confuses_nobody():
    marks = {"0012": 1, "34": 2, "007": 3, "7": 0, "05": 1}
    result = filled(b"ID\n12\n0034\n7\n5\n005\n", marks)
    assert result.content == b"ID,Week 1\n12,1\n0034,2\n7,0\n5,\n005,\n"
    assert len(dict(result.lists)[ZEROS]) == 2
    assert dict(result.lists)[NOBODY] == ["Student (007)", "Student (05)"]


def test_a_repeated_id_and_an_unmarked_hand_in_are_named_and_left_empty():
    content = b"Name,ID\nOne,a\nTwo,A\nThree,b\nFour,c\nFive,\n"
    result = filled(content, {"a": 1, "b": None, "c": 0})
    assert [row[2] for row in table(result.content)] == ["Week 1", "", "", "", "0", ""]
    assert dict(result.lists) == {
        REPEATED: ["Student (a): lines 2, 3"],
        UNMARKED: ["Student (b)"],
        NO_HAND_IN: ["Five (no ID, line 6)"],
    }


def test_points_possible_is_the_commonest_total_and_any_other_is_named():
    content = b"Student,ID\nPoints Possible,\nOne,s001\nTwo,s002\nThree,s003\n"
    result = filled(content, totals={"s001": 4.5})
    assert table(result.content)[1] == ["Points Possible", "", "3"]
    assert result.lists == [("Marks that are not out of 3", ["Student (s001): 3 of 4.5"])]


def test_it_asks_only_if_another_column_would_give_other_marks():
    with pytest.raises(Ambiguous, match="'Login', 'Number'"):
        filled(SWAPPED)
    assert table(filled(SWAPPED, chosen="NUMBER").content)[1][2] == "1.96"
    assert "“B”" in filled(b"A,B,C\n,s001,S001\ns002,s002,S002\n").sentences[0]
    stray = filled(b"ID,Quiz\na,1\nb,2\nc,3\nd,4\n", dict.fromkeys("abc2", 1))
    assert dict(stray.lists)[NOBODY] == ["Student (2): this ID is in “Quiz”"]
    twins = SWAPPED.replace(b"Login", b"Number")
    assert table(filled(twins, chosen="Number (column 2)").content)[1][2] == "1.96"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"ID,Name\n", "no students"),
        (b"PK\x03\x04", "workbook"),
        (b"\xd0\xcf\x11\xe0", "workbook"),
        (b"<html><table>", "not a table of text"),
        (b"\xff\xfeI\0D", "not a table of text"),
        (b'ID,Name\ns001,"One\ns002,"Two"\n', "line 2 has a quote"),
        (b"ID,Name\nx,One\n", "no column .* 's001'"),
        (b"s001,One\ns002,Two\n", "first row is a student"),
        (b"a" * (MOST_BYTES + 1), "2 MB"),
        (b"a,b\n" * 20_001, "20,000 lines"),
        (b"a," * 1001, "1,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(Refusal, match=cause):
        filled(content)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--roster r.csv --csv out.csv", "Choose one with --id-column"),
        ("--roster r.csv --id-column Email", "no column 'Email'"),
        ("--roster r.csv --csv sub/../r.csv", "the roster itself"),
        ("--roster missing.csv", "missing.csv"),
        ("--id-column ID", "needs --roster"),
    ],
)
def test_the_command_refuses_before_it_marks(flags, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(grade, "_marked")
    (tmp_path / "sub").mkdir()
    (tmp_path / "r.csv").write_bytes(SWAPPED)
    assert main(["grade", str(HAND_INS), *flags.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert (tmp_path / "r.csv").read_bytes() == SWAPPED


@pytest.mark.slow
def test_the_command_fills_a_roster_that_lies_among_the_hand_ins(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for file in (HAND_INS / "s002.json", ROSTERS / "canvas.csv"):
        shutil.copy(file, tmp_path)
    command = ["grade", str(tmp_path), "--roster", "canvas.csv"]
    assert main([*command, "--csv", "out.csv"]) == 0
    rows = table((tmp_path / "out.csv").read_bytes())
    assert [row[6] for row in rows] == ["Week 1", "", "3", "", "1.96", "", ""]
    report = capsys.readouterr().out
    assert "One, Student (S001)" in report
    assert "canvas.csv" not in report
    (tmp_path / "out.csv").unlink()
    assert main(command) == 0
    assert "No file was written" in capsys.readouterr().out


def test_a_visitor_has_one_roster_which_nobody_else_can_use(ask, host):
    def give(name, content):
        files = [[name, base64.b64encode(content).decode()]]
        return ask(view="give-hand-ins", token="a", forRoster=True, files=files)[0]

    def report(token="a"):
        return ask(view="marks", token=token, forRoster=True)[0]

    give("first.xlsx", b"PK\x03\x04")
    assert "workbook" in report()["fault"]
    give("second.csv", SWAPPED)
    assert "2 MB" in give("third.csv", bytes(MOST_BYTES + 1))["problem"]
    assert report()["name"] == "second.csv"
    assert "2 students" in report()["sentences"][0]
    assert "roster" not in report("b")
    ask(view="give-hand-ins", token="a")
    assert host.uploads.held == 0
