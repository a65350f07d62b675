"""The glossary, which is read from its page of the manual.

An entry there is a heading, a meaning of two sentences, a link to a lesson, and optionally a line
that begins "Also:" and lists other words that lead to it. A plural in s needs no listing.
"""

import html
import re
from dataclasses import dataclass
from functools import cache

from ..home import app_folder

FILE = "docs/glossary.md"
_ENTRY = re.compile(
    r"^## (?P<title>.+)\n\n(?P<meaning>[^[]+)\[.+\?lesson=(?P<lesson>.+)\)\."
    r"(\nAlso: (?P<also>.+)\.)?",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Term:
    title: str
    meaning: str
    lesson: str  # the name of the one that shows it
    forms: tuple[str, ...]  # in lower case, beginning with the title


@cache
def terms() -> tuple[Term, ...]:
    found = []
    for entry in _ENTRY.finditer((app_folder() / FILE).read_text("utf-8")):
        forms = filter(None, [entry["title"], *(entry["also"] or "").split(", ")])
        meaning = " ".join(entry["meaning"].split())
        found.append(Term(entry["title"], meaning, entry["lesson"], tuple(map(str.lower, forms))))
    return tuple(found)


def look_up(words: str) -> Term | None:
    """The term that some words name, in any case, and in the singular or the plural."""
    form = " ".join(words.lower().split())
    return next((term for term in terms() if {form, form.removesuffix("s")} & {*term.forms}), None)


@cache
def pattern() -> str:
    """Finds the terms in a sentence, in Python and in JavaScript. The longest words win."""
    forms = sorted((form for term in terms() for form in term.forms), key=len, reverse=True)
    return rf"(?<![\w-])((?:{'|'.join(forms)})s?)(?![\w-])"


def attributes(term: Term, is_label: bool = False) -> dict[str, str]:
    """Those of a `dfn` element whose meaning static/lib/terms.js shows.

    Tab stops at the terms in a sentence, and passes over those in a control's label.
    """
    return {"data-term": term.title, "tabindex": "-1" if is_label else "0"}


def marked(text: str, is_label: bool = False) -> str:
    """A plain text as HTML, in which the first use of each term can be tapped."""
    pieces, seen = [], set()
    for at, piece in enumerate(re.split(pattern(), text, flags=re.IGNORECASE)):
        shown, term = html.escape(piece), look_up(piece) if at % 2 else None
        if term and term not in seen:
            seen.add(term)
            written = (f'{name}="{value}"' for name, value in attributes(term, is_label).items())
            shown = f"<dfn {' '.join(written)}>{shown}</dfn>"
        pieces.append(shown)
    return "".join(pieces)
