"""Lists with a few known columns, as people type them or a spreadsheet saves them."""

import csv
from collections.abc import Iterator, Sequence

from .tables import split_at_tabs, unquoted

MOST_TITLES = 8
_SAMPLE = 20


def rows_of(lines: Sequence[str], headings: Sequence[str], required: int) -> Iterator[tuple[int, str, list[str]]]:
    """The number, text and cells of each row that is not blank. A row that does not fit the header has no cells.

    Each of the `headings` lists a column's names. Under a header with the first two, the columns may come in any order,
    and titles and other columns are left out. Tabs or semicolons part the cells or, under a header, commas.
    """
    names, sample = [heading.split() for heading in headings], [line for line in lines[:_SAMPLE] if line.strip()]
    tabbed = any("\t" in line for line in sample)
    separator = ";" if not tabbed and 2 * sum(";" in line for line in sample) > len(sample) else "\t"
    start, header = 0, list[str]()
    for number, line in enumerate(lines[:MOST_TITLES], 1):
        for own in "\t" if tabbed else ";,":
            cells = [cell.lower() for cell in _cells(line, own)]
            if not header and all(set(cells).intersection(column) for column in names[:2]):
                start, header, separator = number, cells, own
    places = [next((place for place, cell in enumerate(header) if cell in column), None) for column in names]
    spare = (place for place in range(len(header) + required) if place not in places)
    order = [next(spare) if place is None else place for place in places[:required]]
    order += [max(len(header), required) if place is None else place for place in places[required:]]
    for number, line in enumerate(lines[start:], start + 1):
        if any(cells := _cells(line, separator)):
            if header:
                fits = len(cells) <= max(len(header), max(order) + 1) and separator in line
                cells = [cells[place] if place < len(cells) else "" for place in order] if fits else []
            yield number, line, cells


def _cells(line: str, separator: str) -> list[str]:
    if separator == "\t":
        cells = [cell.strip() for cell in split_at_tabs(line)]
        # A spreadsheet's quotes touch the text. Quotation marks that are tokens stand apart.
        cells = [cell if cell.startswith('" ') and cell.endswith(' "') else unquoted(cell) for cell in cells]
    else:
        try:
            cells = list(map(str.strip, next(csv.reader([line.strip()], delimiter=separator, strict=True))))
        except csv.Error:
            return [line]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells
