"""Other people's text, made safe to show beside our own."""

import unicodedata

_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def _shown(letter: str) -> str:
    if letter.isspace():
        return " "
    is_control = unicodedata.category(letter) in ("Cc", "Cs")
    return "" if is_control or unicodedata.bidirectional(letter) in _REORDERING else letter


def one_line(text: str) -> str:
    """Without the characters that steer a terminal or reverse the text around them.

    Other invisible characters stay: Persian and Sinhala need zero-width joiners to spell a name.
    """
    return "".join(map(_shown, text))
