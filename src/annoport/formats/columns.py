"""Choosing texts among the columns of a table, whatever file it came from."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from ..corpus import Text
from ..corpus.text import SKIPPED_ROW, column_name
from ..runtime import AnnoportError, InputError, Problems
from ..runtime.errors import excerpt
from . import headers
from .headers import Cells, label
from .tables import unguarded

ColumnNames: TypeAlias = str | Sequence[str | int] | None
"""Columns of tables by header or number, one for each text: a list, or one string with commas."""
Row: TypeAlias = tuple[int, Cells]  # With its line.

MAX_COLUMNS = 2000
NONE = "none"
_SAMPLE, _LISTED = 100, 30
_POINTED = re.compile(r"\d+\.0")
_SETTING = re.compile(r"(key|sheet|vref)\s*=\s*(.+)", re.IGNORECASE | re.ASCII)


class Fault(str):
    """In place of a cell that cannot be read: what is wrong with it."""


class BadRow(Fault):
    """Alone in place of a row's cells."""


Record: TypeAlias = tuple[int, dict[int, str] | BadRow]
"""A line, and its filled cells by column. Where each row names its own columns, most may be empty."""


class Selection(NamedTuple):
    """What `--columns` says."""

    names: Sequence[str] = ()
    key: str | None = None
    sheet: str | None = None
    vref: str | None = None

    @classmethod
    def parse(cls, columns: ColumnNames) -> "Selection":
        if isinstance(columns, str):
            columns = next(csv.reader([" ".join(columns.splitlines())[:100_000]], skipinitialspace=True), [])
        items = [str(column).strip() for column in columns or ()]
        settings = {found[1].lower(): found[2] for found in map(_SETTING.fullmatch, items) if found}
        return cls([item for item in items if item not in ("", "-") and not _SETTING.fullmatch(item)], **settings)

    def check_single(self) -> None:
        if len(self.names) > 1:
            raise AnnoportError(f"--columns names {len(self.names)} columns, but one text is read here; name one")


@dataclass
class Table:
    """A table whose first rows have been looked at. The rest can be read once."""

    name: str
    header: Cells | None
    sample: list[Cells]
    rest: Iterator[Row]
    width: int
    separator: str = ""  # Where there is one, a row's length shows whether one is missing or astray.
    keyed: bool = False  # Whether the format is `key TAB text`, unless the content says otherwise.
    guarded: bool = False  # Whether an apostrophe may keep a cell from being computed.

    @classmethod
    def of_rows(
        cls,
        name: str,
        rows: Iterable[Row],
        selection: Selection,
        problems: Problems,
        separator: str = "",
        **traits: bool,
    ) -> "Table":
        """Find the header, if there is one, below any titles."""
        rows = iter(rows)
        head = list(islice(rows, _SAMPLE))
        sample = [[cell.strip() for cell in cells[: MAX_COLUMNS + 1]] for _, cells in head]
        found, start = headers.find_start(sample, [*selection.names, *filter(None, [selection.key])])
        header = None if found is None else [unguarded(" ".join(cell.split())) for cell in sample[found]]
        if titles := [cell for cells in sample[: start - (found is not None)] for cell in cells if cell]:
            problems.note(f"{name}: {excerpt(titles[0])} is taken for a title, and left out.")
        if header and header[0] != "key" and all(map(str.isdecimal, selection.names)):
            problems.note(f"{name}: line {head[start - 1][0]} is taken for a header.")
        sample = [cells for cells in sample[start:] if any(cells)]
        if header is None and headers.may_be_title(sample):
            problems.note(f"{name}: {excerpt(sample[0][0])} is read as text; remove its row if it is a title.")
        width = len(header) if header else headers.usual_width(sample)
        if not separator:
            width = max([width, *map(len, sample)])
            header = header and header + [""] * (width - len(header))
        check_width(width, name)
        rest: Iterator[Row] = chain(head[start:], rows)
        if found is not None:  # Files that were joined with `cat` have it again.
            rest = (row for row in rest if row[1] != head[found][1])
        return cls(name, header, sample, rest, width, separator, **traits)

    @classmethod
    def of_records(cls, name: str, header: Cells, records: Sequence[Record]) -> "Table":
        def row(record: Record) -> Row:
            line, filled = record
            if isinstance(filled, BadRow):
                return line, [filled]
            cells = [""] * len(header)
            for column, cell in filled.items():
                cells[column] = cell
            return line, cells

        sample = [[cell.strip() for cell in cells] for _, cells in map(row, records[:_SAMPLE])]
        return cls(name, header, sample, map(row, records), len(header))

    def find(self, wanted: str) -> list[int]:
        """The column of that name or number, or else all that are variants of it, as `en-US` is of `en`."""
        names, own = list(map(label, self.header or ())), label(wanted)
        if exact := [column for column, name in enumerate(names) if name == own]:
            return [column for column in exact if self.header and self.header[column] == wanted] or exact
        if wanted.isdecimal() and len(wanted) < 9:
            return [int(wanted) - 1] if 0 < int(wanted) <= self.width else []
        return [column for column, name in enumerate(names) if headers.answers_to(name, own)]

    def text_columns(self, key: str | None) -> list[str]:
        """The columns that hold neither keys nor just numbers, by names that `find` knows."""
        keys = self._key_columns(key, [])
        free = [column for column in range(self.width) if column not in keys]
        used = [column for column in free if self._is_used(column)]
        texts = [column for column in used if not headers.holds_numbers(headers.column_of(self.sample, column))]
        return [self._name_of(column) for column in texts or used or free[:1]]

    def only_text(self, key: str | None) -> str:
        if self.keyed and self.width == 1 and self.sample:
            problem = f"expected a key, a tab and the text, but found {excerpt(self.sample[0][0])}"
            raise InputError(self.name, f"{problem}; for a segment a line, use --format txt")
        if len(names := self.text_columns(key)) == 1:
            return names[0]
        advice = f"choose with --columns, such as --columns {','.join(names[:2])}" if names else "none holds text"
        raise InputError(self.name, f"has {self._listing()}; {advice}")

    def texts(self, names: Sequence[str], key: str | None, problems: Problems) -> list[Text]:
        """A text for each name. With no names, the only text, which is called as the file is."""
        lines, keys, columns = list[int](), list[Any](), [list[str]() for _ in names or [""]]
        for line, own_key, cells in self.rows(names or [self.only_text(key)], key, problems, {}):
            lines.append(line)
            keys.append(own_key)
            for segments, cell in zip(columns, cells, strict=True):
                segments.append(cell)
        keyed = self.keyed if not keys else keys[0] is not None
        titles = [self._title(name) for name in names] or [self.name]
        return [Text(own, keys if keyed else None, title, lines) for own, title in zip(columns, titles, strict=True)]

    def rows(
        self, names: Sequence[str], key: str | None, problems: Problems, line_of_key: Any
    ) -> Iterator[tuple[int, str | None, Cells]]:
        """Each row's line, key and chosen cells. A row that is skipped keeps its place, with empty cells.

        `line_of_key` is an empty dictionary, or anything with its `setdefault`.
        """
        chosen = [self._needed(name) for name in names]
        taken = [column for variants in chosen for column in variants]
        keys = self._key_columns(key, taken)
        needed, guarded = max(taken + keys) + 1, self.guarded or bool(self.separator and self.header)
        as_keyed = self.keyed and self.width == 2 and bool(keys)
        # A library that meets a gap in a column of whole numbers writes them all as 12.0.
        pointed = len(keys) == 1 and all(map(_POINTED.fullmatch, headers.column_of(self.sample, keys[0])))
        advice = "" if as_keyed else ", or add key=none to --columns to pair by position"
        for line, cells in self.rest:
            if not (cells and cells[0].strip()) and not "".join(cells).strip():
                if self.width > 1:
                    continue
                cells = [""]
            own_key = None
            try:
                if len(cells) != self.width:
                    cells = self._fitted(cells, needed, as_keyed)
                if keys:
                    own_key = _key([_cell(cells, [column], guarded) for column in keys], self.separator)
                    own_key = own_key.removesuffix(".0") if pointed else own_key
                    if not own_key:
                        raise ValueError(f"this row has no key; give it one{advice}")
                    if (earlier := line_of_key.setdefault(own_key, line)) != line:
                        repeated, own_key = excerpt(own_key), None
                        raise ValueError(f"the key {repeated} is also on line {earlier}; give each its own key{advice}")
                segments = [_cell(cells, variants, guarded) for variants in chosen]
            except ValueError as problem:
                problems.report(InputError(self.name, str(problem), line))
                segments, own_key = [""] * len(chosen), own_key or (f"{SKIPPED_ROW}{line}" if keys else None)
            yield line, own_key, segments

    def _fitted(self, cells: Cells, needed: int, as_keyed: bool) -> Cells:
        if len(cells) == 1 and isinstance(cells[0], BadRow):
            raise ValueError(cells[0])
        if self.separator and (len(cells) < needed or "".join(cells[self.width :]).strip()):
            expected = "a key, a tab and the text" if as_keyed else f"{self.width} columns"
            advice = f"remove the stray {self.separator!r} or quote its cell" if len(cells) > needed else "mend the row"
            raise ValueError(
                f"expected {expected}, but found {len(cells)} in {excerpt(self.separator.join(cells))}; {advice}"
            )
        return cells + [""] * (needed - len(cells))

    def _needed(self, name: str) -> list[int]:
        if not (found := self.find(name)):
            if not (self.header or self.sample):
                raise InputError(self.name, "is empty")
            advice = "" if self.header or name.isdecimal() else ", and no header; give numbers"
            raise InputError(self.name, f"has no column {excerpt(name)}; it has {self._listing()}{advice}")
        return found

    def _key_columns(self, key: str | None, taken: Sequence[int]) -> list[int]:
        if key is not None:
            parts = [] if key.lower() == NONE else [key] if self.find(key) else key.split("+")
            return [self._needed(part.strip())[0] for part in parts]
        free = [column for column in range(self.width) if column not in taken]
        expected = self.keyed and self.width > 1 and not any(map(self._is_used, range(2, self.width)))
        return headers.find_key(self.header, self.sample, free, expected) if self.width > 1 else []

    def _is_used(self, column: int) -> bool:
        return bool((self.header and self.header[column]) or headers.column_of(self.sample, column))

    def _name_of(self, column: int) -> str:
        name = self.header[column] if self.header else ""
        return name if name and self.find(name) == [column] else str(column + 1)

    def _title(self, name: str) -> str:
        own = (self.header[self.find(name)[0]] if self.header else "") if name.isdecimal() else name
        if label(own) in ("", "text") and len(self.text_columns(None)) == 1:
            return self.name
        return column_name(self.name, own or f"column{name}")

    def _listing(self) -> str:
        used = list(filter(self._is_used, range(self.width)))
        names = [(self.header and self.header[own]) or headers.column_of(self.sample, own)[0] for own in used[:_LISTED]]
        shown = [f"{column + 1} {excerpt(name, 24)}" for column, name in zip(used, names, strict=False)]
        more = f" and {len(used) - _LISTED} more" * (len(used) > _LISTED)
        return f"the column{'s' * (len(used) > 1)} {', '.join(shown)}{more}" if used else "no columns"


def check_width(width: int, name: str) -> None:
    if width > MAX_COLUMNS:
        raise InputError(name, f"has more than {MAX_COLUMNS:,} columns; keep those that you need")


def _cell(cells: Cells, variants: Sequence[int], guarded: bool) -> str:
    cell = cells[variants[0]]
    if len(variants) > 1:
        cell, *others = [cells[column] for column in variants if cells[column].strip()] or [""]
        if others:
            numbers = " and ".join(str(column + 1) for column in variants[:_LISTED])
            raise AnnoportError(f"columns {numbers} answer to the same name; give --columns a whole name or a number")
    if isinstance(cell, Fault):
        raise ValueError(cell)
    cell = cell.strip()
    if "\n" in cell or "\r" in cell:
        cell = " ".join(filter(None, map(str.strip, cell.replace("\r", "\n").split("\n"))))
    return unguarded(cell) if guarded else cell


def _key(parts: Cells, separator: str) -> str:
    """A book, a chapter and a verse make a reference. A sheet has made the time 1:02 of the verse 1:2."""
    key = " ".join(("{} {}:{}".format(*parts) if len(parts) == 3 and all(parts) else " ".join(parts)).split())
    return key if separator else re.sub(r"^(\d+):0(\d)$", r"\1:\2", key)
