"""The glossary: its one file, the marks that lead to it, and one spelling of each term."""

import re

import pytest

from nn_core.config.kinds import SettingError
from nn_core.lessons import glossary, markup
from nn_core.lessons.reading import all_lessons
from tests.paths import ROOT


def test_every_heading_of_the_page_is_a_term_with_two_sentences_and_a_lesson():
    headings = re.findall(r"^## (.+)", (ROOT / glossary.FILE).read_text("utf-8"), re.MULTILINE)
    assert [term.title for term in glossary.terms()] == headings
    for term in glossary.terms():
        assert len(re.findall(r"\.(?: |$)", term.meaning)) == 2, term.title
        assert term.lesson in all_lessons()[0], term.title


def test_each_form_leads_to_one_term_and_needs_no_escape_in_a_pattern():
    for term in glossary.terms():
        for form in term.forms:
            assert re.fullmatch(r"[\w -]+", form)
            assert glossary.look_up(form.upper()) is term


def test_a_text_has_each_term_marked_once_by_its_longest_words_and_stays_text():
    marked = glossary.marked(
        "<i>Hidden nodes</i>, a hidden node, weightless, and the learning rate"
    )
    assert re.findall(r'<dfn data-term="(.*?)".*?>(.*?)</dfn>', marked) == [
        ("Hidden node", "Hidden nodes"),
        ("Learning rate", "learning rate"),
    ]
    assert marked.startswith("&lt;i&gt;")


def test_a_lesson_marks_a_term_by_its_words_or_by_its_heading():
    assert markup.phrase(":term[Biases] (two) and :term[its *score*](loss).") == (
        '<dfn data-term="Bias" tabindex="0">Biases</dfn> (two) and '
        '<dfn data-term="Loss" tabindex="0">its <em>score</em></dfn>.'
    )
    with pytest.raises(SettingError, match=r":term\[wieght\] is not in docs/glossary.md"):
        markup.phrase("A :term[wieght]")


def test_each_term_has_one_spelling():
    others = re.compile(
        r"\b(initialis|optimis(er|at)|regulariz|normaliz(?!e\()"
        r"|standardiz|back[- ]propagat|over-fit)",
        re.IGNORECASE,
    )
    kinds = (
        "*.md",
        "docs/*.md",
        "lessons/*.toml",
        "exercises/*.toml",
        "static/**/*.js",
        "nn_core/**/*.py",
        "ui/**/*.py",
    )
    paths = [path for kind in kinds for path in ROOT.glob(kind)]
    assert [(p.name, m[0]) for p in paths for m in others.finditer(p.read_text("utf-8"))] == []
