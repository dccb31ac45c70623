"""CSV, and TSV: a key and a text, or a column for each of several texts."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ..corpus import Text
from ..runtime import InputError, Problems
from ..runtime.lines import MAX_LINE
from . import headers
from .columns import BadRow, Row, Selection, Table
from .plain import VERSE_LINE
from .tables import QUOTED, guarded, unquoted

MAX_ROW_LINES = 1000
_ROW_LINES_AGAIN = 20  # For lines that are read a second time, lest each be read a thousand times.
_HEAD = 1000  # The lines that show the separator and the quoting.
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[\s,;]*', re.IGNORECASE)
_WELL_QUOTED = re.compile(r'(?:(?:"[^"]*+(?:""[^"]*+)*+"|[^"\t\n]*+)[\t\n])*+')
_QUOTED_NAME = re.compile(r'"[^"\t]*[\w#]"\t|""\t')
_OPEN_QUOTE = (
    "a cell that begins with a quotation mark does not end with one; quote it whole, and double the marks inside"
)


def parse_tsv(lines: Iterable[str], name: str, selection: Selection, problems: Problems) -> Table:
    return _parse(lines, name, selection, problems, "\t")


def parse_csv(lines: Iterable[str], name: str, selection: Selection, problems: Problems) -> Table:
    return _parse(lines, name, selection, problems, ",")


def parse_keyed(lines: list[str], name: str, problems: Problems | None = None) -> Text:
    problems = problems or Problems()
    return parse_tsv(lines, name, Selection(), problems).texts([], None, problems)[0]


def _parse(lines: Iterable[str], name: str, selection: Selection, problems: Problems, usual: str) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = iter(lines)
    head = list(islice(lines, _HEAD))
    if any(line.startswith("1\t") and line.count("\t") == 9 and "\t_" in line for line in head[:20]):
        raise InputError(name, "this is CoNLL-U, not a table; name it .conllu or use --format conllu")
    if usual == "\t" and 2 * sum(bool(VERSE_LINE.fullmatch(line)) and "\t" not in line for line in head) > len(head):
        return Table.of_rows(name, _verse_rows(chain(head, lines)), selection, problems, "\t", keyed=True)
    declared = _DECLARED.fullmatch(head[0]) if head else None
    if declared and declared[1] in _SEPARATORS:
        separator, first, head = declared[1], 2, head[1:]
    else:
        separator, first = _separator(head[:100], usual), 1
    if separator != "\t" or _is_quoted(head):
        rows = _quoted_rows(chain(head, lines), separator, first)
    else:
        rows = _bare_rows(chain(head, lines), first, may_be_quoted=_quotes_agree(head))
    return Table.of_rows(name, rows, selection, problems, separator, keyed=usual == "\t", guarded=usual != "\t")


def _separator(head: Sequence[str], usual: str) -> str:
    """The one that cuts most rows into equally many cells. In prose, a space follows a comma or a semicolon."""
    text = "\n".join(head)
    if usual == "\t" and "\t" in text:
        return "\t"

    def merit(separator: str) -> tuple[bool, float, bool]:
        rows = [cells for _, cells in _quoted_rows(head, separator, 1)]
        width, filled = headers.usual_width(rows), sum(map(any, rows))
        if width == 1:
            return separator == usual, 0, True
        even = sum(len(cells) == width and any(cells) for cells in rows) / filled
        spaced = sum(cell.startswith(" ") for line in head for cell in line.split(separator)[1:]) / text.count(
            separator
        )
        return separator == usual or (even > 0.5 and spaced < 0.9), even - spaced / 2, separator != ","

    return max(_SEPARATORS, key=merit)


def _quotes_agree(head: Sequence[str]) -> bool:
    """Whether all quotation marks follow CSV's rules. A full head may end inside a cell."""
    text = "\n".join(head) + "\n"
    return any(_WELL_QUOTED.fullmatch(text + end) for end in ("", '"\n')[: 1 + (len(head) == _HEAD)])


def _is_quoted(head: Sequence[str]) -> bool:
    """Tabs need no quoting, so the marks are text unless they follow CSV's rules and some can be nothing else."""
    if not any('"' in line for line in head) or not _quotes_agree(head):
        return False
    bare = [line.split("\t") for line in head]
    cells, width = list(chain.from_iterable(bare)), headers.usual_width(bare)
    quoted = [cell for cell in cells if cell.startswith('"')]
    if any(map(_has_doubled_marks, quoted)) or _QUOTED_NAME.match(next((line for line in head if "\t" in line), "")):
        return True
    if len(quoted) > 2 and quoted == [cell for cell in cells if "," in cell]:  # As Excel quotes.
        return True
    joined = [cells for _, cells in _quoted_rows(head, "\t", 1)]
    uneven = [sum(len(row) != width for row in rows if any(row)) for rows in (joined, bare)]
    return len(joined) < len(bare) and (uneven[0] < uneven[1] or headers.usual_width(joined) > width)


def _has_doubled_marks(cell: str) -> bool:
    return '""' in cell[1:-1] and bool(QUOTED.fullmatch(cell))


def _verse_rows(lines: Iterable[str]) -> Iterator[Row]:
    """Bibles that come as a verse a line have a space after the reference."""
    for number, line in enumerate(lines, 1):
        yield number, list(verse.groups()) if (verse := VERSE_LINE.fullmatch(line.strip())) else [line]


def _bare_rows(lines: Iterable[str], first: int, may_be_quoted: bool) -> Iterator[Row]:
    """A spreadsheet's first quoted cell may come late in the file."""
    for number, line in enumerate(lines, first):
        cells = line.split("\t")
        if may_be_quoted and '"' in line and (may_be_quoted := _quotes_agree([line])):
            cells = [unquoted(cell) if _has_doubled_marks(cell) else cell for cell in cells]
        yield number, cells


def _quoted_rows(lines: Iterable[str], separator: str, number: int) -> Iterator[Row]:
    """After a quotation mark that is never closed, reading starts again on the next line."""
    unread, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        most = MAX_ROW_LINES
        while len(taken) < most:
            if not taken:
                most = _ROW_LINES_AGAIN if again else MAX_ROW_LINES
            if (line := again.popleft() if again else next(unread, None)) is None:
                return
            taken.append(line)
            yield line.replace("\r", " ") + "\n"

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, [BadRow(_OPEN_QUOTE)]
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def render_csv(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """With a byte order mark, without which Excel takes the file for another encoding."""
    yield "\ufeff"
    for row in rows:
        yield ",".join('"' + guarded(cell).replace('"', '""') + '"' for cell in row) + "\n"


def render_keyed(text: Text) -> Iterator[str]:
    for key, segment in zip(text.keys or range(1, len(text) + 1), text.segments, strict=True):
        yield "\t".join(str(cell).replace("\t", " ").replace("\n", " ") for cell in (key, segment)) + "\n"
