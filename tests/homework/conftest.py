import csv

import pytest

from nn_core.cli import main


@pytest.fixture
def grade(tmp_path, capsys):
    """Run `glassnet grade`, and get the CSV's rows by student, and what it printed."""

    def grade(*arguments):
        assert main(["grade", *map(str, arguments), "--csv", str(tmp_path / "marks.csv")]) == 0
        with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}, capsys.readouterr().out

    return grade
