"""Excel workbooks. One sheet is a table."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..runtime import AnnoportError, InputError, PathLike, Problems, atomic_path
from ..runtime.errors import excerpt
from ..runtime.lines import FREE_EXPANSION, MAX_EXPANSION
from .columns import MAX_COLUMNS, Fault, Row, Selection, Table
from .headers import label

MAX_UNPACKED = 2**29
MAX_ROWS, MAX_CELL = 2**20, 2**15 - 1  # Excel's own limits.
_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-F]_")
_ERROR = re.compile(r"#(?:NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A|SPILL!|CALC!)")


def parse(data: bytes, name: str, selection: Selection, problems: Problems) -> Table:
    """The sheet that is named, or else the first visible one that has the wanted columns."""
    import openpyxl  # With defusedxml installed, it refuses XML entities.

    try:
        _check_size(data, name)
        with warnings.catch_warnings(action="ignore"):  # They concern styles and other parts that we do not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            return _chosen_table(book.worksheets, name, selection, problems)
    except (AnnoportError, MemoryError):
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything.
        found = excerpt(str(error.__cause__ or error), 80)
        raise InputError(name, f"is no readable workbook ({found}); save it again as .xlsx, with no password") from None


def _check_size(data: bytes, name: str) -> None:
    """No part is ever unpacked past the size that it states."""
    size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    if size > (limit := min(MAX_UNPACKED, max(FREE_EXPANSION, MAX_EXPANSION * len(data)))):
        raise InputError(name, f"unpacks to more than {limit >> 20} MiB; save the sheet as CSV")


def _chosen_table(sheets: list[Any], name: str, selection: Selection, problems: Problems) -> Table:
    titles = ", ".join(excerpt(sheet.title) for sheet in sheets)
    candidates = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if (wanted := selection.sheet) is not None:
        candidates = [sheet for sheet in sheets if label(sheet.title) == label(wanted)]
        candidates += [sheet for number, sheet in enumerate(sheets, 1) if str(number) == wanted]
        if not candidates:
            raise InputError(name, f"has no sheet {excerpt(wanted)}; it has {titles}")
        del candidates[1:]
    tables = []
    for sheet in candidates:
        table = Table.of_rows(name, _rows(sheet, name), selection, own := Problems())
        if table.sample or table.header:
            tables.append((table, sheet.title, own.notes))
    if not tables:
        return Table.of_records(name, [], [])
    # A cover or a sheet of notes has one column.
    table, title, notes = max(
        tables, key=lambda own: (sum(map(bool, map(own[0].find, selection.names))), own[0].width > 1)
    )
    problems.notes += notes
    if len(tables) > 1:
        problems.note(f"{name}: read the sheet {excerpt(title)} of {titles}; add sheet=NAME to --columns for another.")
    return replace(table, rest=iter(list(table.rest)))


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise InputError(name, f"has more than {MAX_ROWS:,} rows, which no workbook may; save the sheet as CSV")
        cells = [_text(value) for value in values[: MAX_COLUMNS + 1]]
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def _text(value: object) -> str:
    """A cell much as it was typed, before the spreadsheet took it for a number, a time or a date."""
    match value:
        case None:
            return ""
        case str() if _ERROR.fullmatch(value):
            return Fault(f"a cell holds the error {value}; type its text again, after an apostrophe")
        case str():
            return _ESCAPED_CONTROL.sub(" ", value)
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
        case datetime.time():
            return _text(datetime.timedelta(hours=value.hour, minutes=value.minute, seconds=value.second))
        case datetime.timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)
    return str(value)


def write(rows: Iterable[Sequence[str]], path: PathLike) -> None:
    """Every cell is text, so none is computed, and none turns into a date when it is edited."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same rows give the same bytes.
        sheet, style = book.add_worksheet(), book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            if number >= MAX_ROWS or max(map(len, row)) > MAX_CELL:
                problem = f"cannot hold more than {MAX_ROWS:,} rows, or {MAX_CELL:,} characters in a cell; write .csv"
                raise InputError(path, problem)
            for column, cell in enumerate(row):
                if not number:
                    sheet.set_column(column, column, 60 if column else 14, style)
                if cell.startswith("<r>"):  # The library would take it for its own markup.
                    cell = f" {cell}"
                sheet.write_string(number, column, cell, style)
    with atomic_path(path) as temporary:
        temporary.write_bytes(content.getvalue())
