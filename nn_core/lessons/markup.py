"""A lesson's texts as safe HTML: Markdown, with Streamlit's maths, colours and arrows."""

import html
import re
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

_COLOURS = "red|orange|yellow|green|blue|violet|gray|grey|rainbow|primary"
_MARK = re.compile(rf":(small|(?:{_COLOURS})(?:-background|-badge)?)(?=\[)")
_SYMBOLS = {"<-": "←", "->": "→", "<->": "↔", "--": "—", ">=": "≥", "<=": "≤", "~=": "≈"}
_SYMBOL = re.compile(rf"(?<!\S)({'|'.join(_SYMBOLS)})(?!\S)")
# MathML's attributes of layout. Links, styles and classes, which LaTeX can ask for, go.
_LAYOUT = re.compile(
    r"display(style)?|math(variant|size|color|background)|scriptlevel|accent(under)?|form|fence"
    r"|separator|stretchy|symmetric|largeop|movablelimits|(min|max)size|[lr]space|linethickness"
    r"|width|height|depth|voffset|notation|(row|column)(align|lines|spacing)"
)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        root = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # its errors have no common class. The lesson still opens, as it always has
        return f"<code>{html.escape(latex)}</code>"
    for element in root.iter():
        element.text = html.unescape(element.text or "")  # `tostring` escapes it again
        element.attrib = {k: v for k, v in element.items() if _LAYOUT.fullmatch(k)}
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _marked(state: StateInline, silent: bool) -> bool:
    """`:blue[text]` is a span, which static/lib/prose.css styles."""
    mark = _MARK.match(state.src, state.pos, state.posMax)
    end = state.md.helpers.parseLinkLabel(state, mark.end()) if mark else -1
    if not mark or end < 0:
        return False
    if not silent:
        limit, state.pos, state.posMax = state.posMax, mark.end() + 1, end
        state.push("mark_open", "span", 1).attrSet("data-mark", mark[1].replace("-", " "))
        state.md.inline.tokenize(state)
        state.push("mark_close", "span", -1)
        state.posMax = limit
    state.pos = end + 1
    return True


def _symbols(state: StateCore) -> None:
    for token in (child for block in state.tokens for child in block.children or ()):
        if token.type == "text":
            token.content = _SYMBOL.sub(lambda found: _SYMBOLS[found[1]], token.content)


_MARKDOWN = MarkdownIt("js-default", {"html": False})  # it also refuses links that run scripts
dollarmath_plugin(
    _MARKDOWN,
    allow_labels=False,
    allow_space=False,  # so that $5 and $10 are prices
    double_inline=True,
    renderer=_mathml,
)
_MARKDOWN.inline.ruler.before("link", "marked", _marked)
_MARKDOWN.core.ruler.push("symbols", _symbols)


def paragraphs(text: str) -> str:
    return str(_MARKDOWN.render(text))


def phrase(text: str) -> str:
    return str(_MARKDOWN.renderInline(text))
