"""Grew's two dialects of regular expression."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex

from ..runtime.arrays import Bools
from ..runtime.errors import excerpt
from .errors import Deadline, TimeLimitError

# Compiling writes out each repeat as often as its least count, and cannot be stopped by the time limit.
_MAX_UNROLLED = 200_000
_STR_PIECE = regex.compile(r"\\.|\[\^?\]?[^\]]*\]|[*+?]+|.", regex.DOTALL)
_PCRE_PIECE = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]|\{(\d+)(?:,\d*)?\}|.", regex.DOTALL)
_RECURSION = regex.compile(r"(?<!\\)\(\?(?:R|[+-]?\d|&|P>)")


def compile_expression(written: str) -> regex.Pattern[str]:
    """Compile `re"..."` (OCaml's Str) or `/.../i` (PCRE). A ValueError says what is wrong with it."""
    written = unicodedata.normalize("NFC", written)
    if written.startswith("re"):
        source, flags = "".join(map(_from_str, _STR_PIECE.findall(unquoted(written[2:])))), 0
    else:
        source, _, suffix = written[1:].rpartition("/")
        flags = regex.IGNORECASE if suffix else 0
    if _RECURSION.search(source):
        raise ValueError("recursion in a regular expression is not supported")
    if _unrolled_length(source) > _MAX_UNROLLED:
        raise ValueError("this regular expression repeats too much; lower its counts")
    try:
        return regex.compile(source, flags)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"this is no regular expression: {getattr(error, 'msg', 'it nests too deeply')}") from None


def unquoted(written: str) -> str:
    """A backslash escapes only a quotation mark or another backslash."""
    return regex.sub(r'\\([\\"])', r"\1", written[1:-1])


def matching(expression: regex.Pattern[str], values: Sequence[str], deadline: Deadline) -> Bools:
    """Which values the expression matches from end to end."""
    match, left = expression.fullmatch, deadline.left
    try:
        return np.array([match(value, timeout=left()) is not None for value in values], bool)
    except (TimeoutError, TimeLimitError):
        raise deadline.error(f" in the regular expression {excerpt(expression.pattern)}; simplify it") from None


def _from_str(piece: str) -> str:
    """In Str, groups and alternatives take a backslash, and there are no counts or named classes."""
    if piece in (r"\(", r"\)", r"\|"):
        return piece[1]
    if piece[0] in "*+?":  # Stacked, they are neither lazy nor possessive.
        return piece[0] if len(set(piece)) == 1 else "*"
    if piece[0] == "[":
        return "[" + piece[1:].replace("\\", r"\\").replace("[", r"\[")
    if piece in ".^$" or (len(piece) == 2 and piece[1] in "b123456789"):
        return piece
    return regex.escape(piece[-1])


def _unrolled_length(source: str) -> int:
    open_groups, last = [0], 0
    for piece in _PCRE_PIECE.finditer(source):
        if piece[0] == "(":
            open_groups.append(0)
        elif piece[1] or piece[0] == "+":
            open_groups[-1] += last * int((piece[1] or "1")[:9])
        else:
            last = open_groups.pop() if piece[0] == ")" and len(open_groups) > 1 else 1
            open_groups[-1] += last
    return sum(open_groups)
