"""What a report says of the pinned runs, without a browser."""

from urllib.parse import quote

import pytest

from nn_core import fit
from nn_core.live.address.forms.compare import compare_form
from nn_core.live.address.place import read_place
from tests.live.views.compare.test_compare import TABLE, config_of

SMALL, LARGE, DIVERGING = (
    f"validation_share=0.2&steps=200&{own}"
    for own in ("hidden=1&learning_rate=1e-6", "hidden=8", "learning_rate=1e9")
)
UNVALIDATED = "steps=20"


@pytest.fixture
def answer(ask):
    def answer(*runs, final=None, revealed=()):
        link = "view=report&" + "&".join(f"pin={quote(run)}" for run in runs)
        parts = {"final": final and read_place(final).link, "revealed": list(revealed)}
        while True:
            header, arrays = ask(view="pins", link=link, token="me", report=True, **parts)
            if header["done"]:
                return header, arrays

    return answer


@pytest.fixture
def report(answer):
    return lambda *runs, **parts: answer(*runs, **parts)[0]["report"]


def cells(rows, **only):
    return {row["label"]: row["cells"] for row in rows if only.items() <= row.items()}


def test_only_the_final_runs_test_score_is_sent_and_only_once_it_is_revealed(answer, report):
    assert report(SMALL, LARGE)["needs"] == "Choose your final run first."
    header, arrays = answer(SMALL, LARGE, final=LARGE, revealed=[SMALL])
    assert [run["letter"] for run in header["runs"]] == ["A", "B"]  # not the address's own run
    assert header["report"]["isSealed"]
    assert cells(header["report"]["scores"])["Test accuracy"] == ["not shown", "not shown"]
    assert (header["report"]["headline"], "confusion" in arrays) == ("", False)

    header, arrays = answer(SMALL, LARGE, final=LARGE, revealed=[LARGE])
    told, final = header["report"], fit(config_of(LARGE)).final
    score = f"{final.test_accuracy:.1%}"
    assert told["headline"] == f"Run B is the final run. Its test accuracy is {score}."
    assert cells(told["scores"])["Test accuracy"] == ["not shown", score]
    assert arrays["confusion"].trace() / 200 == pytest.approx(final.test_accuracy)
    assert f"{final.validation_accuracy:.1%}, the best of runs A and B." in told["verdict"][1]
    assert "no other run" in told["verdict"][2]
    assert (told["needs"], told["advice"]) == ("", [])
    assert cells(told["settings"], differs=True) == {
        "Hidden nodes": ["1", "8"],
        "Learning rate": ["0.000001", "0.2"],
    }
    assert "Momentum" not in cells(told["settings"])


def test_it_says_what_may_have_guided_the_choice(report):
    revealed = [LARGE, SMALL, "dataset=xor&validation_share=0.2"]
    verdict = " ".join(report(SMALL, LARGE, UNVALIDATED, final=SMALL, revealed=revealed)["verdict"])
    assert "Run B's is higher" in verdict
    assert "the test score of 2 other runs on this data" in verdict
    assert "do not all use the same data and split" in verdict

    told = report(UNVALIDATED, final=UNVALIDATED)
    assert (told["needs"], told["isSealed"]) == ("", False)
    assert "no validation set in run A" in told["advice"][0]
    assert "its test score was on view" in told["verdict"][1]
    assert "Validation accuracy" not in cells(told["scores"])


def test_a_run_that_diverged_or_is_no_longer_pinned_cannot_be_final(report):
    for final in (DIVERGING, SMALL):
        told = report(DIVERGING, LARGE, final=final, revealed=[final])
        assert (told["final"], told["needs"]) == ("", "Choose your final run first.")
    assert cells(told["scores"])["Outcome"][0].startswith("Diverged at step")
    alone = report(DIVERGING)
    assert (alone["needs"], alone["headline"][:18]) == ("", "Every run diverged")


def test_a_table_is_described_and_regression_is_scored_in_its_own_units(host, answer, report):
    digest = host.uploads.add("me", "table", "mine.csv", TABLE.encode())
    kinds = f"dataset=table&table={digest}&steps=20&validation_share=0.25"
    values = f"{kinds}&target=a&column=b&column=c&column=d"
    told = report(kinds, values, final=values, revealed=[values])
    assert cells(told["data"], differs=True) == {
        "Target": ["kind", "a"],
        "Task": ["Classification", "Regression"],
        "Classes": ["no, yes", "–"],
        "Features": ["a, b, c, d, e (5 in all)", "b, c, d"],
    }
    shared = {label: first for label, (first, _) in cells(told["data"], differs=False).items()}
    sizes = [shared[f"{part} examples"] for part in ("Training", "Validation", "Test")]
    assert (shared["File"], sizes) == ("mine.csv", ["36", "12", "12"])
    assert cells(told["settings"])["Loss function"][1] == "Squared error"
    assert "Its test R² is" in told["headline"]
    assert "mean absolute error" in told["verdict"][0]

    header, _ = answer(kinds, kinds.replace(digest, "0" * 20))
    assert "upload the file" in header["runs"][1]["notes"][0]
    assert "report" not in header


def test_with_no_pins_the_page_says_how_to_begin_with_what_it_has(answer):
    assert answer()[0]["runs"] == []
    for on_site in (False, True):
        form = compare_form(read_place("view=report&dataset=table"), list, on_site)
        assert ("Your table" in form.views["main"].options["steps"][0]) != on_site
