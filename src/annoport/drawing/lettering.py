"""How much room a user's text takes, and which way it runs, judged without a font."""

import unicodedata
from collections.abc import Iterable

import regex

_LONGEST = 40
# These would break XML, drive a terminal, or turn the rest of a line around.
_UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff\u202a-\u202e\u2066-\u2069]")
_EMS = {**dict.fromkeys("ijlftrI.,:;'’!|()[]- ", 0.36), **dict.fromkeys("mwMWжмшщыюфЖМШЩЫЮФ@%…—", 0.95)}


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def shortened(text: str) -> str:
    return printable(text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…")


def terminal_width(text: str) -> int:
    return sum(map(_cells, text))


def drawn_width(text: str, font_size: float) -> float:
    """A slightly generous guess at the width in a sans-serif font."""
    return font_size * sum(map(_ems, text))


def runs_right_to_left(words: Iterable[str]) -> bool:
    classes = [unicodedata.bidirectional(character) for word in words for character in word]
    return classes.count("R") + classes.count("AL") > classes.count("L")


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _ems(character: str) -> float:
    if (cells := _cells(character)) != 1:
        return cells * 0.52
    if character in _EMS:
        return _EMS[character]
    # From Devanagari on, the letters of most scripts are broader than Latin ones.
    return 0.8 if character >= "\u0900" else 0.72 if character.isupper() else 0.61
