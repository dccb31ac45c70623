"""The tables of verb classification: a list of verbs, their features, and their classes."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus import UNKNOWN
from ..corpus.column import fold
from ..runtime import InputError, PathLike, read_lines
from ..runtime.arrays import Floats
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from ..runtime.tabular import Table, Tabular
from .tables import Cell, read_cell

Rows = list[tuple[int, list[str]]]
"""Each row's line number and cells."""

VERB, COUNT = "verb", "count"
MOST_VERBS = 10_000
_MOST_TITLES = 6
_MISSING = "", UNKNOWN, "NA", "N/A", "#N/A"
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_POINTED = re.compile(r"[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True, eq=False)
class FeatureTable(Tabular):
    """A column is named `LANGUAGE.GROUP:FEATURE`. English has no prefix, and a lone feature is its own group."""

    verbs: Sequence[str]
    columns: Sequence[str]
    values: Floats  # (verbs, columns), with NaN where there was nothing to count.
    name: str = "the features"

    def __getitem__(self, column: str) -> Floats:
        return self.values[:, self.columns.index(column)]

    def rows(self) -> Iterator[Sequence[Cell]]:
        yield [VERB, *self.columns]
        for verb, values in zip(self.verbs, self.values.tolist(), strict=True):
            yield [verb, *(None if value != value else int(value) if value % 1 == 0 else value for value in values)]

    def as_table(self) -> Table:
        rows = self.rows()
        return [str(name) for name in next(rows)], rows


def verb_of(text: str) -> str:
    return " ".join(fold(text).split()).removeprefix("to ")


def read_verbs(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """A verb a line, or the column headed `verb` of a table."""
    header, rows = _read(path, encoding)
    for line, cells in rows:
        if not header and any(cells[1:]):
            raise InputError(display_name(path), f"expected one verb a line, but found {excerpt(cells[1])} too", line)
    return [cells[0] for _, cells in rows if cells[0]]


def read_classes(path: PathLike, encoding: str = "utf-8") -> dict[str, str]:
    """Each verb's class, from the column headed `class` or else the second. A verb with none is left out."""
    header, rows = _read(path, encoding)
    headings = [heading.lower() for heading in header]
    if "class" not in headings and sum(map(bool, headings)) > 2:
        raise InputError(display_name(path), "has several columns beside the verbs; head the right one `class`")
    column = headings.index("class") if "class" in headings else 1
    classes, spelling = dict[str, str](), dict[str, str]()
    for line, cells in rows:
        verb, label = verb_of(cells[0]), " ".join("".join(cells[column : column + 1]).split())
        if not verb or (len(cells) < 2 and " " in verb):
            problem = f"expected a verb, a tab and its class, but found {excerpt(' '.join(cells))}"
            raise InputError(display_name(path), problem, line)
        if label not in _MISSING:
            label = spelling.setdefault(fold(label), label)
            if classes.setdefault(verb, label) != label:
                problem = f"{excerpt(verb)} is both {excerpt(classes[verb])} and {excerpt(label)}; keep one class"
                raise InputError(display_name(path), problem, line)
    return classes


def read_features(path: PathLike, encoding: str = "utf-8") -> FeatureTable:
    name, (header, rows) = display_name(path), _read(path, encoding)
    if len(header) < 2 or not rows:
        raise InputError(
            name, f"needs a header of `{VERB}` and features, and rows; `annoport verbs features` writes one"
        )
    if len(set(header)) < len(header) or not all(header):
        raise InputError(name, "has a column with no name, or two with one; name each differently")
    values_of = {}
    decimal_commas = any("," in cell for _, cells in rows for cell in cells[1:])
    for line, (verb, *cells) in rows:
        if len(cells) < len(header) - 1 or any(cells[len(header) - 1 :]):
            raise InputError(name, f"has {len(cells) + 1} cells under {len(header)} headings; give one for each", line)
        if not verb or verb_of(verb) in values_of:
            raise InputError(name, f"the verb {excerpt(verb)} is empty or has an earlier row; keep one row", line)
        if decimal_commas and (pointed := [cell for cell in cells if _POINTED.fullmatch(cell)]):
            problem = f"{excerpt(pointed[0])} may be thousands or a fraction; write numbers as 1234.5"
            raise InputError(name, problem, line)
        values_of[verb_of(verb)] = [number_in(*pair, name, line) for pair in zip(cells, header[1:], strict=False)]
    verbs, values = list(values_of), np.array(list(values_of.values()))
    if verbs[-1] in ("total", "sum") and len(verbs) > 2 and np.allclose(values[-1], np.nansum(values[:-1], 0), 1e-3):
        verbs, values = verbs[:-1], values[:-1]
    return FeatureTable(verbs, header[1:], values, name)


def number_in(cell: str, column: str, name: str, line: int) -> float:
    if cell in _MISSING:
        return np.nan
    try:
        value = float(cell if "," not in cell or _THOUSANDS.fullmatch(cell) else cell.replace(",", "."))
        if not abs(value) > 1e30:
            return value
    except ValueError:
        pass
    raise InputError(name, f"{excerpt(column)} is {excerpt(cell)}; write a number such as 1234.5, or nothing", line)


def _read(path: PathLike, encoding: str) -> tuple[list[str], Rows]:
    header, rows = parse_table(read_lines(path, encoding), display_name(path), VERB)
    if len(rows) > MOST_VERBS:
        raise InputError(display_name(path), f"has more than {MOST_VERBS:,} verbs; split it into parts")
    return header, rows


def parse_table(text: list[str], name: str, key: str) -> tuple[list[str], Rows]:
    """The header, if one of the first rows has the cell `key`, and the rows under it. That column is moved first."""
    lines = [(number, line) for number, line in enumerate(text, 1) if line.strip() and line[0] != "#"]
    sample = "".join(line for _, line in lines[:_MOST_TITLES])
    separator = "\t" if "\t" in sample else ";" if ";" in sample else ","
    rows = []
    for number, line in lines:
        try:
            cells = next(csv.reader([line.rstrip(" ")], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise InputError(name, f"is not a row of a table: {error}", number) from None
        if any(cells := [cell.strip() for cell in cells]):
            # The quoting is undone already, which leaves the apostrophe that guards a formula.
            rows.append((number, [read_cell(cell) if cell[:1] == "'" else cell for cell in cells]))
    for start, (_, header) in enumerate(rows[:_MOST_TITLES]):
        if places := [place for place, cell in enumerate(header) if cell.lower() in (key, key + "s")]:
            for _, cells in rows[start:]:
                cells.insert(0, cells.pop(places[0]) if places[0] < len(cells) else "")
            while not header[-1]:
                header.pop()
            return header, rows[start + 1 :]
    return [], rows
