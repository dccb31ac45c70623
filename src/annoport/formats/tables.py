"""Tab-separated tables that are safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator

from ..runtime import PathLike, write_text

Cell = str | int | float | None

_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")  # A spreadsheet would compute such a cell.
_BREAKS = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Two lone quotation marks, or ones that stand apart as tokens do, quote nothing.
_QUOTED_CELL = re.compile(rf'(?<![^\t])(?!"\t"|" ){QUOTED.pattern}(?![^\t])')


def table_lines(rows: Iterable[Iterable[Cell]]) -> Iterator[str]:
    """A line for each row. Give numbers as numbers: `-1` stays as it is, while the text `"-1"` is marked as text."""
    return ("\t".join(map(_written, row)) + "\n" for row in rows)


def write_table(path: PathLike, rows: Iterable[Iterable[Cell]]) -> None:
    write_text(path, table_lines(rows))


def read_cell(cell: str) -> str:
    """The text that a cell was written from, except that its tabs and line breaks have become spaces."""
    return unguarded(unquoted(cell))


def split_at_tabs(line: str) -> list[str]:
    """A line's cells, still quoted. A tab inside a quoted one becomes a space."""
    if '"' in line:
        line = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\t", " "), line)
    return line.split("\t")


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell


def guarded(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _written(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    cell = guarded(_BREAKS.sub(" ", cell))
    # A bare quotation mark would open a field that swallows the next columns.
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell
