"""Sense samples: a lemma, its sense or `_`, the word's zero-based index, and the tokens, with tabs between."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..corpus import UNKNOWN
from ..runtime import InputError, Problems
from ..runtime.errors import excerpt
from .tables import unquoted

_LAYOUT = "a lemma, a sense or _, a word index and the tokens, with tabs between them"
_INDEX = re.compile(r"(\d{1,9})(?:[.,]0+)?")


class SenseRow(NamedTuple):
    lemma: str
    sense: str
    position: int  # Of the word among the tokens, from zero.
    tokens: str
    confidence: float | None = None  # Of a predicted sense.


def cells_of(line: str) -> list[str]:
    cells = (cell.strip() for cell in line.rstrip().split("\t"))
    # A spreadsheet's quotes touch the text. Quotation marks that are tokens stand apart.
    return [cell if cell.startswith('" ') and cell.endswith(' "') else unquoted(cell) for cell in cells]


def parse(lines: Iterable[str], name: str, problems: Problems | None = None) -> list[SenseRow]:
    """Empty lines and a header are passed over. A fifth column is the confidence of a predicted sense."""
    rows: list[SenseRow] = []
    for number, line in enumerate(lines, 1):
        cells = cells_of(line)
        if any(cells) and (rows or [cell.lower() for cell in cells[:2]] != ["lemma", "sense"]):
            try:
                rows.append(_row(cells, line))
            except ValueError as problem:
                (problems or Problems()).report(InputError(name, str(problem), number))
    return rows


def _row(cells: list[str], line: str) -> SenseRow:
    if len(cells) not in (4, 5) or not cells[0]:
        raise ValueError(f"expected {_LAYOUT}, but found {excerpt(line)}")
    lemma, sense, index, tokens, *extra = cells
    if not (digits := _INDEX.fullmatch(index)):
        raise ValueError(f"the word index {excerpt(index)} is no whole number; give {_LAYOUT}")
    if int(digits[1]) >= (length := len(tokens.split())):
        raise ValueError(f"the word index is {index}, but there are {length} tokens; count from 0")
    if extra and not re.fullmatch(r"0(?:\.\d+)?|1(?:\.0+)?", extra[0]):
        raise ValueError(f"the fifth column, {excerpt(extra[0])}, is no confidence; put spaces between the tokens")
    return SenseRow(lemma, sense or UNKNOWN, int(digits[1]), tokens, float(extra[0]) if extra else None)


def render(rows: Iterable[SenseRow], *, confidence: bool = False) -> Iterator[str]:
    for row in rows:
        extra = f"\t{row.confidence:.3f}" if confidence and row.confidence is not None else ""
        yield f"{row.lemma}\t{row.sense}\t{row.position}\t{row.tokens}{extra}\n"
