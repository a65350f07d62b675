"""A lesson's texts as typed: nothing in them becomes a link, a picture or HTML."""

import html
import re

from ..text import one_line


def phrase(text: str) -> str:
    return html.escape(one_line(text).strip(), quote=False)


def paragraphs(text: str) -> str:
    """An empty line begins a paragraph, and other line breaks are kept."""
    blocks = filter(str.strip, re.split(r"\n\s*\n", text))
    return "".join(f"<p>{'<br>'.join(map(phrase, b.strip().splitlines()))}</p>\n" for b in blocks)
