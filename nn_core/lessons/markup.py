"""A lesson's texts as safe HTML: Markdown, with glossary terms, maths, colours and arrows."""

import html
import re
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..config.kinds import SettingError
from . import glossary
from .unmarking import COLOURS, SYMBOL, SYMBOLS

_MARK = re.compile(rf":(term|small|(?:{COLOURS})(?:-background|-badge)?)(?=\[)")
_HEADING = re.compile(r"\(([^()]+)\)")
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


def _term(state: StateInline, start: int, end: int) -> tuple[dict[str, str], int]:
    """The attributes of `:term[words]` or `:term[words](heading)`, and where the mark ends."""
    heading = _HEADING.match(state.src, end + 1, state.posMax)
    words = heading[1] if heading else state.src[start:end].strip("*_")
    if not (term := glossary.look_up(words)):
        raise SettingError(f":term[{state.src[start:end]}]", f"is not in {glossary.FILE}")
    return glossary.attributes(term), heading.end() if heading else end + 1


def _marked(state: StateInline, silent: bool) -> bool:
    """`:blue[text]` is a span, which static/lib/prose.css styles, and `:term[text]` is a dfn."""
    mark = _MARK.match(state.src, state.pos, state.posMax)
    end = state.md.helpers.parseLinkLabel(state, mark.end()) if mark else -1
    if not mark or end < 0:
        return False
    tag, attributes, after = "span", {"data-mark": mark[1].replace("-", " ")}, end + 1
    if mark[1] == "term":
        tag, (attributes, after) = "dfn", _term(state, mark.end() + 1, end)
    if not silent:
        limit, state.pos, state.posMax = state.posMax, mark.end() + 1, end
        state.push("mark_open", tag, 1).attrs.update(attributes)
        state.md.inline.tokenize(state)
        state.push("mark_close", tag, -1)
        state.posMax = limit
    state.pos = after
    return True


def _symbols(state: StateCore) -> None:
    for token in (child for block in state.tokens for child in block.children or ()):
        if token.type == "text":
            token.content = SYMBOL.sub(lambda found: SYMBOLS[found[1]], token.content)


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
