"""Sense samples: a lemma, its sense or `_`, the word's zero-based index, and the tokens, with tabs between."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..corpus import UNKNOWN
from ..runtime import InputError, Problems
from ..runtime.errors import excerpt
from .fixed_columns import rows_of

_LAYOUT = "a lemma, a sense or _, a word index and the tokens, with tabs between them"
_HEADINGS = "lemma", "sense", "index position", "tokens sentence text context", "confidence"
_INDEX = re.compile(r"(\d{1,9})(?:[.,]0+)?")


class SenseRow(NamedTuple):
    lemma: str
    sense: str
    position: int  # Of the word among the tokens, from zero.
    tokens: str
    confidence: float | None = None  # Of a predicted sense.


def parse(lines: Sequence[str], name: str, problems: Problems | None = None) -> list[SenseRow]:
    """A fifth column is the confidence of a predicted sense."""
    rows: list[SenseRow] = []
    for number, line, cells in rows_of(lines, _HEADINGS, required=4):
        try:
            rows.append(_row(cells, line))
        except ValueError as problem:
            (problems or Problems()).report(InputError(name, str(problem), number))
    return rows


def _row(cells: list[str], line: str) -> SenseRow:
    if len(cells) not in (4, 5) or not cells[0]:
        raise ValueError(f"expected {_LAYOUT}, but found {excerpt(line)}")
    lemma, sense, index, tokens, confidence = [*cells, ""][:5]
    if not (digits := _INDEX.fullmatch(index)):
        raise ValueError(f"the word index {excerpt(index)} is no whole number; give {_LAYOUT}")
    if int(digits[1]) >= (length := len(tokens.split())):
        raise ValueError(f"the word index is {index}, but there are {length} tokens; count from 0")
    if confidence and not re.fullmatch(r"0(?:\.\d+)?|1(?:\.0+)?", confidence):
        raise ValueError(f"the fifth column, {excerpt(confidence)}, is no confidence; put spaces between the tokens")
    return SenseRow(lemma, sense or UNKNOWN, int(digits[1]), tokens, float(confidence) if confidence else None)


def render(rows: Iterable[SenseRow], *, confidence: bool = False) -> Iterator[str]:
    for row in rows:
        extra = f"\t{row.confidence:.3f}" if confidence and row.confidence is not None else ""
        yield f"{row.lemma}\t{row.sense}\t{row.position}\t{row.tokens}{extra}\n"
