"""Finding the words and the tags among the columns of an entity file."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..corpus import UNKNOWN
from ..corpus.spans import OUTSIDE
from ..runtime import InputError
from .tables import QUOTED, unquoted

TAG = re.compile(r"O|_|[BIESLUM]-[^\s|]+")
DOCUMENT_MARK = "-DOCSTART-"
_SEPARATORS = "\t", ";", ","
_PHRASES = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "NC", "VC", "PC"}  # Chunk tags look like entity tags.
_SAMPLE = 2000
_CONLLU_COLUMNS = 10


class Layout(NamedTuple):
    separator: str = "\t"  # Lines that lack it are split at spaces.
    quoted: bool = False  # As by a spreadsheet.
    width: int = 2
    word: int = 0
    tag: int = 1
    first_id: int | None = None  # If the first column numbers the words.

    def cells(self, line: str) -> list[str]:
        if self.separator not in line:
            # Only plain spaces part columns: a no-break or ideographic space may be a word, or in one.
            return [cell for cell in line.split(" ") if cell]
        if self.separator == "\t":
            cells = [cell.strip(" ") for cell in line.rstrip().split("\t")]
            return list(map(unquoted, cells)) if self.quoted else cells
        try:
            return [cell.strip(" ") for cell in next(csv.reader([line], delimiter=self.separator, strict=True))]
        except csv.Error:
            return [line]


def layout_of(lines: Sequence[str], name: str, numbered: bool) -> Layout:
    """A file that shows no tags gets the plain layout of its format, and its lines are then refused one by one."""
    usual = Layout(width=3, word=1, tag=2, first_id=1) if numbered else Layout()
    filled = [line for line in lines if line.strip() and not line.startswith(DOCUMENT_MARK)]
    filled = [line for line in filled if line[0] != "#"] or filled
    sample = filled[:: len(filled) // _SAMPLE + 1]
    for separator in _SEPARATORS:
        layout = Layout(separator, separator == "\t" and _is_quoted(filled))
        rows = [layout.cells(line) for line in sample]
        width = max(Counter(map(len, rows)).items(), key=lambda entry: (entry[1], -entry[0]), default=(0, 0))[0]
        columns = [[row[place] if place < len(row) else "" for row in rows] for place in range(min(width, 100))]
        tagged = {place: column for place, column in enumerate(columns) if _holds_tags(column)}
        if width < 2 or not tagged:
            continue
        first_id = _first_id([layout.cells(line)[0] for line in filled[:_SAMPLE]], numbered) if width > 2 else None
        if first_id is not None and width == _CONLLU_COLUMNS and not any(OUTSIDE in one for one in tagged.values()):
            raise InputError(name, "has the ten columns of CoNLL-U; name it .conllu or use --format conllu")
        word = int(first_id is not None)
        others = {place: column for place, column in tagged.items() if place > word}
        tag = 2 if numbered and word == 1 and 2 in tagged else _tag_column(others or tagged, name)
        return layout._replace(width=width, word=word + (tag == word), tag=tag, first_id=first_id)
    return usual


def _is_quoted(lines: list[str]) -> bool:
    """Whether every quotation mark follows a spreadsheet's rules, and some can be nothing else."""
    cells = [cell for line in lines if '"' in line for cell in line.split("\t") if '"' in cell]
    return ('""""' in cells or f'"{OUTSIDE}"' in cells) and all(map(QUOTED.fullmatch, cells))


def _holds_tags(column: list[str]) -> bool:
    return 2 * sum(bool(TAG.fullmatch(cell)) for cell in column) >= len(column)


def _first_id(cells: list[str], expected: bool) -> int | None:
    numbers = [int(cell) for cell in cells if cell.isascii() and cell.isdecimal() and len(cell) < 10]
    rising = any(after == before + 1 for before, after in pairwise(numbers))
    counts = 2 * len(numbers) > len(cells) and min(numbers) <= 1 and (rising or expected)
    return min(numbers) if counts else None


def _tag_column(columns: dict[int, list[str]], name: str) -> int:
    marked = {place: {row for row, tag in enumerate(tags) if tag[1:2] == "-"} for place, tags in columns.items()}
    chunks = {p for p, rows in marked.items() if 2 * sum(columns[p][row][2:] in _PHRASES for row in rows) > len(rows)}
    first, *others = [place for place, rows in marked.items() if rows and place not in chunks] or [
        max(columns, key=lambda place: (place not in chunks, set(columns[place]) != {UNKNOWN}, place))
    ]
    for other in others:
        nested = marked[other] <= marked[first] and 2 * len(marked[other]) < len(marked[first])
        if not nested and columns[other] != columns[first]:
            raise InputError(name, f"columns {first + 1} and {other + 1} both hold entity tags; keep only one of them")
    return first
