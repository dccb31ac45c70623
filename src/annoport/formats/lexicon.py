"""Bilingual word lists, and the lexicon that we write, which is one too."""

import csv
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..runtime import InputError, PathLike, read_lines
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .fixed_columns import MOST_TITLES
from .tables import split_at_tabs, table_lines, unguarded, unquoted

_SEPARATORS = "\t", "|||", ";", ","


class Entry(NamedTuple):
    source: str
    target: str
    count: int  # type: ignore[assignment]
    target_given_source: float
    source_given_target: float
    confidence: float  # The mean of the links' probabilities.


def render(entries: Iterable[Entry]) -> Iterator[str]:
    yield from table_lines([Entry._fields])
    yield from table_lines([*entry[:3], *(f"{value:.4g}" for value in entry[3:])] for entry in entries)


def read_word_list(path: PathLike, encoding: str = "utf-8") -> list[tuple[str, str]]:
    return parse_word_list(read_lines(path, encoding), display_name(path))


def parse_word_list(text: list[str], name: str) -> list[tuple[str, str]]:
    """A source and a target on each line, with a tab, `|||`, a semicolon, a comma or a space between them.

    Further columns, comments after `# `, entries with an empty side, and a header with its titles are passed over.
    """
    lines = [(number, line) for number, line in enumerate(text, 1) if line.strip() and not line.startswith("# ")]
    separator = next((mark for mark in _SEPARATORS if 2 * sum(mark in line for _, line in lines) > len(lines)), None)
    start, first, second = _layout([_cells(line, separator) for _, line in lines[:MOST_TITLES]])
    entries, needed = [], max(first, second) + 1
    for number, line in lines[start:]:
        cells = _cells(line, separator)
        if len(cells) < needed or (separator is None and len(cells) > 2):
            between = {None: "a tab", "\t": "a tab"}.get(separator, repr(separator))
            problem = f"expected a source word, {between} and a target word, but found {excerpt(line)}"
            raise InputError(name, problem, number)
        source, target = unguarded(cells[first]), unguarded(cells[second])
        if source and target:
            entries.append((source, target))
    if not entries:
        raise InputError(name, "holds no word pairs; write a source word, a tab and a target word")
    return entries


def _layout(rows: list[list[str]]) -> tuple[int, int, int]:
    """The first row of words, and the columns of the source and the target."""
    for number, cells in enumerate(rows, 1):
        names = [cell.lower() for cell in cells]
        if "source" in names and "target" in names:
            return number, names.index("source"), names.index("target")
    # The English word `key` may begin a list too, but numbers do not follow it.
    numbered = len(rows) > 1 and all(cells[0].isdecimal() for cells in rows[1:])
    return (1, 1, 2) if numbered and len(rows[0]) > 2 and rows[0][0].lower() in ("key", "id", "") else (0, 0, 1)


def _cells(line: str, separator: str | None) -> list[str]:
    if separator in (";", ",") and '"' in line and len(line) < csv.field_size_limit():
        return [
            cell.strip()
            for cell in next(csv.reader([line.replace("\r", " ")], delimiter=separator, skipinitialspace=True))
        ]
    cells = split_at_tabs(line) if separator == "\t" else line.split(separator)
    return [unquoted(cell.strip()).strip() for cell in cells]
