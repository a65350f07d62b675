"""The words of a Markdown text without its marks, for a link. Maths and tables stay as typed."""

import re

from ..config.kinds import SettingError
from . import glossary
from .rules import TERM

COLOURS = "red|orange|yellow|green|blue|violet|gray|grey|rainbow|primary"
SYMBOLS = {"<-": "←", "->": "→", "<->": "↔", "--": "—", ">=": "≥", "<=": "≤", "~=": "≈"}
SYMBOL = re.compile(rf"(?<!\S)({'|'.join(SYMBOLS)})(?!\S)")
# Code, an escaped character, or maths. Nothing in them is a mark.
_LITERAL = re.compile(r"`([^`]+)`|\\([!-/:-@\[-`{-~])|(\$\$[^$]+\$\$|\$[^\s$](?:[^$]*[^\s$])?\$)")
_MARKS = [  # each keeps its `words`
    rf":(?:small|(?:{COLOURS})(?:-background|-badge)?)\[(?P<words>[^][]*)\]",
    r"!?\[(?P<words>[^][]*)\]\([^()]*\)",
    r"\*\*(?P<words>[^\s*][^*]*)\*\*",
    r"\*(?P<words>[^\s*][^*]*)\*",
    r"(?<!\w)(__?)(?P<words>[^\s_][^_]*)\1(?!\w)",
    r"(?m)^#+ (?P<words>.)",
]
_WRAP = re.compile(r"(?<=[^\n|])\n(?!\n|\||[-*] |\d+\. )")  # a line break that is only a space


def _term(mark: re.Match[str]) -> str:
    if not glossary.look_up(mark[2] or mark[1].strip("*_")):
        raise SettingError(f":term[{mark[1]}]", f"is not in {glossary.FILE}")
    return mark[1]


def unmarked(text: str) -> str:
    literals: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        literals.append(found[1] or found[2] or found[3])
        return f"\0{len(literals) - 1}\0"

    text = TERM.sub(_term, _LITERAL.sub(set_aside, text.replace("\0", "")))
    for mark in _MARKS:
        text = re.sub(mark, r"\g<words>", text)
    text = SYMBOL.sub(lambda found: SYMBOLS[found[1]], _WRAP.sub(" ", text))
    return re.sub("\0([0-9]+)\0", lambda found: literals[int(found[1])], text).strip()


# So that this module can stand in for markup.py, where only the terms need checking.
phrase = paragraphs = unmarked
